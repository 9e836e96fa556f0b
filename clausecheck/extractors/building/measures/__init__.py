"""The measures, each declared beside the code that takes it."""
