"""Numbers and units as codes print them."""
