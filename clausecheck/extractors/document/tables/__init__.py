"""Find the grid of a table, and tell its headings, values and notes apart."""
