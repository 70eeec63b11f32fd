"""Listing and editing items, for a character and for a catalog alike."""
