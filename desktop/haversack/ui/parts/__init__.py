"""Widgets that know nothing of the library or of any game."""
