"""The games' logs as the database holds them, and the races in them."""

import json
from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from tests.release.faults.record import Game


class Entry(NamedTuple):
    seq: int
    type: str
    at: float
    data: dict


class Race(NamedTuple):
    """From a Fire to the entry that ended or voided its hand."""

    game: Game
    entries: list[Entry]

    def __str__(self):
        return f"game {self.game.id}, hand {self.hand}"

    @property
    def result(self):
        return self.entries[-1].data["event"]

    @property
    def hand(self):
        return self.result["hand"]

    @property
    def is_void(self):
        return self.entries[-1].type == "hand_voided"

    @property
    def caller(self):
        return self.entries[0].data["event"]["seat"]

    @property
    def slams(self):
        return [move for move in self.game.moves if move.action == "slam" and move.hand == self.hand]

    def after_ms(self, ms):
        """The moment so long after the Fire."""
        return self.entries[0].at + ms / 1000

    def was_open_at(self, moment):
        return self.entries[0].at < moment < self.entries[-1].at


def read(service):
    logs = defaultdict(list)
    for game, seq, kind, at, data in service.rows("SELECT game_id, seq, type, at, data FROM games_event ORDER BY seq"):
        entry = Entry(seq, kind, _moment(at), json.loads(data) if isinstance(data, str) else data)
        logs[game_id(game)].append(entry)
    return logs


def races(games, logs):
    return [Race(game, entries) for game in games for entries in _from_fire_to_verdict(logs[game.id])]


def void_hands(logs):
    """How many there were, by reason."""
    voided = (entry.data["event"] for log in logs.values() for entry in log if entry.type == "hand_voided")
    return Counter(event.get("reason", "blocked") for event in voided)


def game_id(stored):
    return str(UUID(str(stored)))


def _from_fire_to_verdict(log):
    fire = None
    for place, entry in enumerate(log):
        if entry.type == "fire_called":
            fire = place
        elif entry.type in ("hand_ended", "hand_voided") and fire is not None:
            yield log[fire : place + 1]
            fire = None


def _moment(stored):
    return (datetime.fromisoformat(stored).replace(tzinfo=UTC) if isinstance(stored, str) else stored).timestamp()
