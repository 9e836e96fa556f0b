"""Rooms and what encloses, opens into and stands in them."""
