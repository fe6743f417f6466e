"""The operator's pages. Every change to a game goes through the write path, and no page shows a card in play."""

from games.admin import games, players, policy, punishments, statistics, terms

__all__ = ["games", "players", "policy", "punishments", "statistics", "terms"]
