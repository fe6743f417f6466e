"""The commands for running a server: serve, migrate, backup, restore and load_sqlite."""
