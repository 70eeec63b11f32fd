"""Getting people ready to go: what they are given, where it goes on them, and what must stay behind."""
