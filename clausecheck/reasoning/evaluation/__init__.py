"""Rules, readings and facts to findings and bounds. Nothing here reads a file."""
