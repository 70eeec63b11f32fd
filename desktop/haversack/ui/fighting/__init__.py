"""The calculator, the fight tracker, and comparisons."""
