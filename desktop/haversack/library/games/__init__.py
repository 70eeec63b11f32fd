"""Actions that only one game has."""
