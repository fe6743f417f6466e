from typing import NamedTuple

from msgspec import field

from games.models import Terms
from games.rules.commands import Move, Order
from games.rules.events import TableOpened
from games.rules.options import BotLevel
from games.rules.values import Moment, Value
from games.selectors.snapshots import Reference
from vatra_service.common import clock


class Key(NamedTuple):
    """An idempotency key. The engine stores it in the same commit as the command's effect."""

    player_id: str
    scope: str
    key: str
    fingerprint: str  # of the request


class CheckedToken(NamedTuple):
    digest: str
    revocations: int  # how many of its player's tokens had been revoked at the check


class CheckTimers(Value, frozen=True):
    """Wakes the bots and applies the deadlines that are due."""

    waits_for_ruling: bool = False  # on a deadline that is due but may not be applied yet
    for_a_bot: bool = False  # which is less urgent than a deadline or a person's move


class Opening(Value, frozen=True):
    event: TableOpened
    people: tuple[str, ...] = ()  # who are seated at once, and have yet to agree
    bots: tuple[tuple[int, BotLevel], ...] = ()  # each with its seat
    new_terms: Terms | None = None  # to be stored with it
    name: str = ""
    reference: Reference | None = None
    circle: str | None = None


class Command(Value, frozen=True):
    game_id: str
    what: Move | Order | CheckTimers | Opening
    player_id: str | None = None  # whose move it is
    arrived_at: Moment = field(default_factory=clock.now_ms)  # it is judged as of then, however long it waits
    key: Key | None = None
    token: CheckedToken | None = None  # if it was checked for an earlier request, and not for this one
    awaits_verdict: bool = False  # if this is a race's last slam, its future waits for the verdict
    bypass_cache: bool = False  # as on a retry. Forgetting the game is not enough, as others' news may put it back
