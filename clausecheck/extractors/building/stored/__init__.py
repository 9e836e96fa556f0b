"""What a model states in its properties and names, as opposed to what its geometry shows."""
