"""Opening IFC files, and the products in them."""
