"""The operator's pages about accounts. `games.admin.players` extends the player's page with what touches games."""

from players.admin import groups, login, own_password, players, policy

__all__ = ["groups", "login", "own_password", "players", "policy"]
