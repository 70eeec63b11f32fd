"""What a game must provide, and the checks on everything that is stored."""
