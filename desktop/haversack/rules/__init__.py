"""The games' rules: plain values and functions, with no input or output."""
