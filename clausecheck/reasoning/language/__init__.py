"""The language of clauses: quantities, expressions, trees, and their notation."""
