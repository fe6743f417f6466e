from msgspec.structs import replace

from games.rules import visibility
from games.rules.clocks import deadline
from games.rules.options import Options, Visibility
from games.rules.shown import HandView, PunishmentView, SeatView, YourView
from games.rules.state import AbortReason, Phase, Result
from games.rules.values import Timestamp, Uuid, Value, timestamp
from games.selectors.access import Viewer, knows_code
from games.selectors.labels import labels, name_of
from games.selectors.tables import Penalties, Table
from vatra_service.common import clock


class TermsView(Value, frozen=True):
    """`plan` is null when the host wrote the penalties. A plan's are in your language, if it had that."""

    revision: int
    plan: str | None
    penalties: Penalties


class GameView(Value, frozen=True):
    """A game as one viewer may know it. `you` needs a seat; `code` and `join_url` need a seat or the code.

    `banned`: the host has banned the viewer, who may watch but not join.
    """

    id: Uuid
    code: str | None
    join_url: str | None
    visibility: Visibility
    seq: int
    phase: Phase
    options: Options
    terms: TermsView
    host: int | None
    seats: list[SeatView]
    hand: HandView | None
    results: tuple[Result, ...]
    punishment: PunishmentView | None
    you: YourView | None
    deadline: Timestamp | None
    server_time: Timestamp
    rematch: Uuid | None
    abort_reason: AbortReason | None
    banned: bool = False


def game_view(table: Table, viewer: Viewer, public: GameView | None = None) -> GameView:
    """`public` is the table's `public_view`, if that is at hand."""
    seat, now = table.state.seat_of(viewer.player_id), clock.now_ms()
    code = table.code if seat is not None or knows_code(table, viewer) else None
    return replace(
        public or public_view(table),
        code=code,
        join_url=code and f"{viewer.base_url}/join/{code}",
        terms=TermsView(table.state.revision, table.plan, table.penalties_in(viewer.language)),
        you=None if seat is None else visibility.your_view(table.state, seat, now, now - table.host_seen_at),
        server_time=timestamp(now),
        banned=viewer.player_id in table.state.banned,
    )


def public_view(table: Table) -> GameView:
    """The part that is the same for every viewer, at any time."""
    state = table.state
    ends_at = deadline(state)
    return GameView(
        id=table.id,
        code=None,
        join_url=None,
        visibility=state.setup.visibility,
        seq=state.seq,
        phase=state.phase,
        options=state.options,
        terms=TermsView(state.revision, table.plan, table.penalties),
        host=state.host,
        seats=seat_views(table),
        hand=visibility.hand_view(state),
        results=state.results,
        punishment=visibility.punishment_view(state),
        you=None,
        deadline=None if ends_at is None else timestamp(ends_at),
        server_time="",
        rematch=state.rematch,
        abort_reason=state.abort_reason,
    )


def seat_views(table: Table) -> list[SeatView]:
    label_of, named = labels(table), ((seat, name_of(table, seat)) for seat in table.state.seats)
    return [
        visibility.seat_view(table.state, seat, name.username, name.display_name, label_of[seat.number])
        for seat, name in named
    ]
