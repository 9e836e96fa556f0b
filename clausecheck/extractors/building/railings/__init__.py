"""Handrails and guards."""
