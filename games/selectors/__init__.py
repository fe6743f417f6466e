"""The one way out: who may see a game, and the views and events that they get."""
