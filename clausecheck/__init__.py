"""Check IFC building models against building codes."""

__version__ = "0.1.0"
