"""Bringing documents of older formats up to today's, whether they are rows of a library or parts of a file."""
