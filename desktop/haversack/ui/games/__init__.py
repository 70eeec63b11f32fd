"""What each game adds to the window. Only `registry` imports a game's package."""
