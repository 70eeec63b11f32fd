"""Commands that only one game has."""
