"""Attacks and fights, as far as they are the same in every game."""
