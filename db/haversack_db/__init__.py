"""The library file: its tables, migrations and backups."""
