"""The one write path: every change to a game is a command that is loaded, decided, stored and announced here."""

from games.engine.commands import CheckTimers, Command, Opening
from games.engine.running import AT_ONCE, await_verdict, catch_up, open_table, order, play, run, run_all, tell_all

__all__ = [
    "AT_ONCE",
    "CheckTimers",
    "Command",
    "Opening",
    "await_verdict",
    "catch_up",
    "open_table",
    "order",
    "play",
    "run",
    "run_all",
    "tell_all",
]
