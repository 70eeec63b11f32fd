"""The Plan tabs: an encounter's odds for the campaign, and the best kits for a character."""
