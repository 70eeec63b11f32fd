"""PDF sheets."""
