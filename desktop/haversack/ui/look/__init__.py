"""Colours, type and icons, and the style that each game gives them."""
