"""Advice for a fight ahead: its odds, how many opponents are fair, and what to carry."""
