"""What the clients saw and what was done to the server. Times are seconds since the epoch."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple


def seconds(timestamp):
    return datetime.fromisoformat(timestamp).timestamp()


class Move(NamedTuple):
    hand: int
    seat: int
    action: str
    card: str | None
    key: str
    status: int
    attempts: int
    replayed: bool
    sent_at: float  # the first attempt
    answered_at: float


class Probe(NamedTuple):
    path: str
    status: int | None
    retry_after: str | None
    seconds: float


@dataclass
class Game:
    id: str
    tokens: list[str]  # of the people, by seat; bots sit after them
    moves: list[Move] = field(default_factory=list)
    waits: dict[int, float] = field(default_factory=dict)  # deadlines left to run out on purpose, by the seq before
    heard: list[tuple[float, dict]] = field(default_factory=list)  # the follower's events, each with its arrival
    told_afterwards: list[dict] = field(default_factory=list)
    true_ms: dict[tuple[int, int], int] = field(default_factory=dict)  # racers' reactions, by hand and seat

    @property
    def path(self):
        return f"/games/{self.id}"

    @property
    def host_token(self):
        return self.tokens[0]

    @property
    def people(self):
        return range(len(self.tokens))


@dataclass
class Outage:
    how: str
    part: str
    began: float
    ended: float = 0  # when the suite began to bring the part back
    probes: list[Probe] = field(default_factory=list)
    recovered_at: float | None = None

    def __str__(self):
        return f"{self.how} {self.part}"

    @property
    def stops_play(self):
        return self.part in ("web", "postgres", "disk")


@dataclass
class Record:
    games: list[Game] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    moves: int = 0
    unavailable: int = 0
    surprises: list[str] = field(default_factory=list)  # answers that no fault excuses
