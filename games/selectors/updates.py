"""What a follower gets: some events, and the game as it stands."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import msgspec

from games.rules.events import GameFinished, LoggedEvent, Public
from games.rules.shown import EVENT_TYPES
from games.rules.state import State
from games.rules.values import Timestamp, Value, timestamp
from games.rules.visibility import event_view, finish_view
from games.selectors import snapshots
from games.selectors.access import Viewer
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import GameView, game_view
from vatra_service.common.metrics import Count

MAX_EVENTS = 500
BUILT = Count("vatra_updates_built", "Updates built for followers. Those who may know the same things share one.", ())


def _with_seq_and_time(kind: type[Public]) -> type[Any]:
    fields = [("seq", int), ("at", Timestamp)]
    return msgspec.defstruct(
        f"{kind.__name__}Event",
        fields,
        bases=(kind,),
        kw_only=True,
        tag=kind.__struct_config__.tag,
        namespace={"__doc__": kind.__doc__},
    )


_WITH_SEQ = {kind: _with_seq_and_time(kind) for kind in EVENT_TYPES}
ShownEvent: Any = reduce(or_, _WITH_SEQ.values())


class ShownEmote(Value, frozen=True):
    """`emote` is one of `emotes` in `GET /server`."""

    seat: int
    emote: str


class Update(Value, frozen=True):
    """Draw `game`, animate `events`, and continue after the last event's `seq`.

    Events are numbered from 1 without gaps, the same for every viewer. An update holds 500 at most, and `more` says
    that `game` is ahead of them.

    `emotes` come only on a stream or a socket, in an update without events whose `seq` repeats the last one's. A
    program that moves on each update should skip those.
    """

    events: list[ShownEvent]
    more: bool
    game: GameView
    emotes: tuple[ShownEmote, ...] | msgspec.UnsetType = msgspec.UNSET


class Rendered(NamedTuple):
    seq: int  # where to continue from
    json: bytes
    may_take_over: bool  # as its view says


def stored_events(table: GameSnapshot, after: int) -> list[LoggedEvent]:
    return snapshots.logged_events(table.id, after, through=min(table.state.seq, after + MAX_EVENTS))


def render(
    table: GameSnapshot,
    events: Sequence[LoggedEvent],
    viewer: Viewer,
    public: GameView | None = None,
    emotes: tuple[ShownEmote, ...] = (),
) -> Rendered:
    BUILT.add()
    game = game_view(table, viewer, public)
    seat = game.you.seat if game.you and viewer.sees_cards else None
    seq = events[-1].seq if events else table.state.seq
    shown = [_shown(logged, seat, table.state) for logged in events]
    update = Update(shown, seq < table.state.seq, game, emotes or msgspec.UNSET)
    return Rendered(seq, msgspec.json.encode(update), game.you is not None and game.you.may_take_over)


def _shown(logged: LoggedEvent, seat: int | None, state: State) -> Any:
    event = finish_view(state) if isinstance(logged.event, GameFinished) else event_view(logged.event, seat)
    return _WITH_SEQ[type(event)](*msgspec.structs.astuple(event), seq=logged.seq, at=timestamp(logged.at))
