"""Who plays in the arena: one of the server's levels, or an author's function."""

import json
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from games.api.moves import MOVES
from games.api.problems import as_problem
from games.arena.table import Table
from games.bots.pace import reaction_ms
from games.bots.strategy import choose_move
from games.rules import commands as c
from games.rules import visibility
from games.rules.cards import has_four_of_a_kind
from games.rules.clocks import awaited_seat
from games.rules.decision import Decision
from games.rules.options import BotLevel
from games.rules.refusals import Refusal
from games.rules.state import Phase
from vatra_service.api.problems import Problem
from vatra_service.api.validating import validated

_ROUTES = {route.path: route for route in MOVES.values()}


class Fault(Exception):
    """A function has done something that ends the run. The message continues a sentence that begins with its name."""


@dataclass(frozen=True)
class BuiltInBot:
    level: BotLevel

    @property
    def name(self) -> str:
        return self.level.value

    def reaction_ms(self, table: Table) -> int:
        return reaction_ms(self.level, table.state.options, table.chance)

    def decide(self, table: Table, seat: int) -> Decision | None:
        state = table.state
        waits = state.phase is Phase.PASSING and seat != awaited_seat(state)
        if waits and not has_four_of_a_kind(state.current_hand.cards[seat]):
            return None  # it has no move, and making its view would take most of a large table's time
        move = self.choose(table, seat)
        return table.decide(seat, move) if move else None

    def choose(self, table: Table, seat: int) -> c.Move | None:
        hand = visibility.hand_view(table.state)
        assert hand is not None
        return choose_move(self.level, hand, visibility.your_view(table.state, seat, table.now), table.chance)


@dataclass(frozen=True)
class FunctionBot:
    """`choose` takes a game's view, and returns a route under /games/{id}/ with its body, or None to wait."""

    name: str
    choose: Callable[[dict[str, Any]], Any]

    def reaction_ms(self, table: Table) -> int:
        return 0

    def decide(self, table: Table, seat: int) -> Decision | None:
        view = table.view(seat)
        try:
            answer = self.choose(view)
        except (Exception, SystemExit) as error:
            raise Fault(f"raised an exception:\n{authors_traceback(error)}") from error
        if answer is None:
            if seat == awaited_seat(table.state):
                raise Fault(f"returned None on its turn. {_choices(table, seat)}")
            return None
        try:
            return table.decide(seat, _read_move(answer))
        except (Problem, Refusal) as error:
            raise Fault(f"made the illegal move {answer!r}: {as_problem(error)} {_choices(table, seat)}") from error


Entrant = BuiltInBot | FunctionBot


def authors_traceback(error: BaseException) -> str:
    """Without the frame that caught the error, which is the arena's."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


def _read_move(answer: object) -> c.Move:
    match answer:
        case ("leave", _):
            raise Fault("left the table.")
        case (str(path), dict(body)) if path in _ROUTES:
            route = _ROUTES[path]
            return route.move(**validated(route.body, _as_sent(body)))
        case (str(path), dict()):
            raise Fault(f"returned the unknown move {path!r}. The API's moves are: {', '.join(_ROUTES)}.")
        case _:
            raise Fault(f"returned {answer!r:.200}. Return None, or a move and its body: ('pass', {{'card': 'AS'}}).")


def _as_sent(body: dict[Any, Any]) -> Any:
    try:
        return json.loads(json.dumps(body))
    except (TypeError, ValueError) as error:
        raise Fault(f"returned the body {body!r:.200}, which is not JSON: {error}.") from error


def _choices(table: Table, seat: int) -> str:
    you = visibility.your_view(table.state, seat, table.now)
    return f"It held {' '.join(you.cards)}, and its actions were: {', '.join(you.actions)}."
