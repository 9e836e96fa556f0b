"""What things are: rooms, doors, storeys, stairs, railings and the routes between them."""
