"""The one write path: every change to a game is a command that is loaded, decided, stored and announced here."""

from games.engine.commands import CheckTimers, Command, Key, Opening
from games.engine.errors import GameBusy, NoSuchGame, TokenOutdated
from games.engine.running import AT_ONCE, catch_up, open_table, order, play, run, run_all, submit, submit_all, tell_all

__all__ = [
    "AT_ONCE",
    "CheckTimers",
    "Command",
    "GameBusy",
    "Key",
    "NoSuchGame",
    "Opening",
    "TokenOutdated",
    "catch_up",
    "open_table",
    "order",
    "play",
    "run",
    "run_all",
    "submit",
    "submit_all",
    "tell_all",
]
