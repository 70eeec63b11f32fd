"""The Party tab: the squad, its stores and its purse."""
