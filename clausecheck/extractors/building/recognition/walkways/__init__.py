"""Stairs, ramps and their landings."""
