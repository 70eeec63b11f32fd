"""What a user does to the library. Each action is one transaction, and one step of undo."""
