"""What the engine raises, besides the rules' `Refusal`. The API words them."""

from vatra_service.db.database import StayedLocked


class NoSuchGame(Exception):
    pass


class GameBusy(StayedLocked):
    """The game stayed locked, or its deadline unsettled, for longer than a command waits. Nothing was stored."""


class TokenOutdated(Exception):
    """The command's token must be checked again: it, or another of its player's, may have ended since."""
