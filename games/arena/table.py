"""A game that lives in memory, on a clock of its own."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from msgspec.structs import replace

from games.models.shipped_plans import shipped_texts
from games.rules import commands as c
from games.rules.cards import Suit
from games.rules.decide import decide_for_organiser, decide_move, decide_order, open_table
from games.rules.decision import Decision, Occasion, Script
from games.rules.events import LoggedEvent, TableOpened
from games.rules.options import BotLevel, Options, Setup, Visibility
from games.selectors.access import Viewer
from games.selectors.snapshots import GameSnapshot, Name, Penalties
from games.selectors.views import game_view
from vatra_service.common import clock
from vatra_service.common.languages import ENGLISH

_OPENING_TIME = 1_800_000_000_000
_PLAN = "gentle"
_CODE = "FFFFFFFF"
_BASE_URL = "http://localhost"


class Account(NamedTuple):
    id: str
    name: Name

    @classmethod
    def numbered(cls, number: int) -> "Account":
        return cls(str(UUID(int=number, version=4)), Name(f"entrant{number}", f"Entrant {number}", automated=True))


_ORGANISER = Account(str(UUID(int=0, version=4)), Name("organiser", "Organiser"))


class Table:
    """An organiser opens it, so that a bot can have any seat. Its first hand is dealt at once."""

    def __init__(
        self, game_id: str, seats: Sequence[Account | BotLevel], options: Options, dealer: int, chance: Random
    ) -> None:
        self.now, self.chance, self._script = _OPENING_TIME, chance, Script(dealer=dealer)
        self.log: list[LoggedEvent] = []
        setup = Setup(Visibility.PRIVATE, options, _PLAN)
        self.keep(open_table(TableOpened(None, setup, organiser=_ORGANISER.id), self._occasion()))
        for seat in seats:
            if isinstance(seat, Account):
                self.order(c.Join(seat.id, agrees_to=self.state.revision))
            else:
                self.keep(decide_for_organiser(self.state, c.AddBot(seat), self._occasion()))
        self.keep(decide_for_organiser(self.state, c.Start(), self._occasion()))
        penalties = Penalties(**{suit.value: shipped_texts(_PLAN, ENGLISH)[suit] for suit in Suit})
        names = dict([_ORGANISER, *(seat for seat in seats if isinstance(seat, Account))])
        self._dealt = GameSnapshot(game_id, _CODE, 0, 0, self.state, {}, _PLAN, penalties, names, created_at=self.now)

    def view(self, seat: int) -> dict[str, Any]:
        """What `GET /games/{id}` answers. It goes through JSON, so it shares no object with the game."""
        viewer = Viewer(self.state.seat(seat).player_id, _BASE_URL)
        with clock.using(lambda: self.now):
            view = game_view(replace(self._dealt, state=self.state), viewer)
        return msgspec.json.decode(msgspec.json.encode(view), type=dict[str, Any])

    def decide(self, seat: int, move: c.Move) -> Decision:
        """Raises a `Refusal` for an illegal move. A legal one changes the game only when it is kept."""
        return decide_move(self.state, seat, move, self._occasion())

    def order(self, order: c.Order) -> None:
        self.keep(decide_order(self.state, order, self._occasion()))

    def keep(self, decision: Decision) -> None:
        self.state = decision.state
        self.log += decision.events

    def _occasion(self) -> Occasion:
        return Occasion(self.now, self.now, self.chance, script=lambda state: self._script)
