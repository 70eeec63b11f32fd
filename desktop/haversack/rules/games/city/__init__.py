"""Welcome to the City."""
