"""Dice, exact distributions, and what is told of each throw."""
