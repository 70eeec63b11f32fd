"""Twilight: 2000, version 2.1."""
