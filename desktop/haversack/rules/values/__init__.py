"""Exact amounts, names, fields and figures: what every other room is built from."""
