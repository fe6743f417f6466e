from games.outbound.access import Viewer, knows_code
from games.outbound.tables import Name, Penalties, Table
from games.rules import visibility
from games.rules.clocks import deadline
from games.rules.options import Options, Visibility
from games.rules.shown import HandView, PunishmentView, SeatView, YourView
from games.rules.state import AbortReason, Phase, Result, Seat
from games.rules.values import Timestamp, Uuid, Value, timestamp
from vatra_service.common import clock

_BOT_NAMES = "Blaze Ember Flint Spark Cinder Ash Smoke Coal Flare Torch Kindle Soot Glow".split()  # noqa: SIM905


class TermsView(Value, frozen=True):
    """`plan` is null when the host wrote the penalties."""

    revision: int
    plan: str | None
    penalties: Penalties


class GameView(Value, frozen=True):
    """A game as one viewer may know it. `you` needs a seat; `code` and `join_url` need a seat or the code."""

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


def bot_name(seat: int) -> str:
    return f"{_BOT_NAMES[seat]} (bot)"


def game_view(table: Table, viewer: Viewer) -> GameView:
    state, now = table.state, clock.now_ms()
    seat, ends_at = state.seat_of(viewer.player_id), deadline(state)
    code = table.code if knows_code(table, viewer) else None
    return GameView(
        id=table.id,
        code=code,
        join_url=code and f"{viewer.base_url}/join/{code}",
        visibility=state.setup.visibility,
        seq=state.seq,
        phase=state.phase,
        options=state.options,
        terms=TermsView(state.revision, table.plan, table.penalties),
        host=state.host,
        seats=[seat_view(table, each) for each in state.seats],
        hand=visibility.hand_view(state),
        results=state.results,
        punishment=visibility.punishment_view(state),
        you=None if seat is None else visibility.your_view(state, seat, now),
        deadline=None if ends_at is None else timestamp(ends_at),
        server_time=timestamp(now),
        rematch=state.rematch,
        abort_reason=state.abort_reason,
    )


def seat_view(table: Table, seat: Seat) -> SeatView:
    name = table.names[seat.player_id] if seat.player_id else Name(None, bot_name(seat.number))
    return visibility.seat_view(table.state, seat, name.username, name.display_name)
