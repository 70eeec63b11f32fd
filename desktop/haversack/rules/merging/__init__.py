"""Bringing together two copies of a character, or of a campaign's rules, that have grown apart."""
