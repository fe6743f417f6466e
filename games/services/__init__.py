"""Everything that changes a game. It all goes through `write_path`."""
