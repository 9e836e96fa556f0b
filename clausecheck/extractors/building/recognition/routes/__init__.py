"""Escape routes: which room leads to which, and how far one walks."""
