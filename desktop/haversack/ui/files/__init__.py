"""Importing, exporting and printing."""
