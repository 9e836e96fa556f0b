"""The words of a sentence: its quantities, its shallow structure and its mood."""
