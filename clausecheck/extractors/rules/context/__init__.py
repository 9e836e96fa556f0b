"""What the rest of the code does to a draft: lists, tables, scope and exceptions."""
