"""IFC files: opening them, and their products, properties and shapes."""
