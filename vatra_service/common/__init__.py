"""What any API needs. Nothing here knows of the game."""
