"""One tagging network made of interchangeable parts: embedders, an encoder and heads."""
