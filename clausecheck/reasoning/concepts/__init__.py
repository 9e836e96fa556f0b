"""What the phrases of a code and of its users mean."""
