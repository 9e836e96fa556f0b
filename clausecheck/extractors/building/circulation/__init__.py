"""Stairs, ramps, their landings, handrails and guards."""
