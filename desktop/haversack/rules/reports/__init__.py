"""Totals, comparisons and the contents of sheets, for any game."""
