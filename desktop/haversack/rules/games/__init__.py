"""One package for each game. Shared code reaches them only through `registry`."""
