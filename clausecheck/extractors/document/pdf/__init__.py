"""From the glyphs and paths of a PDF to paragraphs and grids."""
