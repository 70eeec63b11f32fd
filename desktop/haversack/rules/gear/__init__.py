"""Items, their figures, and inventories. Nothing here knows who owns the gear."""
