"""The operator's pages. Every change to a game goes through the write path, and no page shows a card in play."""

from games.admin import access, front_page, games, own_password, plans, players, policy, punishments, statistics, terms

__all__ = [
    "access",
    "front_page",
    "games",
    "own_password",
    "plans",
    "players",
    "policy",
    "punishments",
    "statistics",
    "terms",
]
