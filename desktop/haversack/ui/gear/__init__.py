"""Owned gear and what can be done with it, for a character and for a store alike."""
