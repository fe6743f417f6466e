from msgspec import field

from games.engine.idempotency import Key
from games.models import Terms
from games.rules.commands import Move, Order
from games.rules.options import BotLevel, Setup
from games.rules.values import Moment, Value
from vatra_service.common import clock


class Look(Value, frozen=True):
    """Wakes the bots and applies the deadlines that are due. If it `insists`, it waits until that is safe."""

    insists: bool = False


class Opening(Value, frozen=True):
    """Makes the game, with the command's player as its host."""

    setup: Setup
    bots: tuple[BotLevel, ...] = ()
    banned: tuple[str, ...] = ()
    new_terms: Terms | None = None  # to be stored with it
    agreed: bool = True


class Command(Value, frozen=True):
    game_id: str
    what: Move | Order | Look | Opening
    player_id: str | None = None  # whose move it is
    arrived_at: Moment = field(default_factory=clock.now_ms)  # it is judged as of then, however long it waits
    key: Key | None = None
