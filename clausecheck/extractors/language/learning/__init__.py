"""Training a tagger from a recipe, and scoring it."""
