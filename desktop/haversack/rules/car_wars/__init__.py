"""Car Wars pedestrians."""
