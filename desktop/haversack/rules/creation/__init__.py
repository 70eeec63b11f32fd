"""Making characters and opponents."""
