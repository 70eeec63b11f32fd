"""Making a character, and their growth."""
