from msgspec.structs import replace

from games.rules import visibility
from games.rules.clocks import deadline, starts_by
from games.rules.options import Options, Visibility
from games.rules.shown import HandView, PunishmentView, SeatView, YourView
from games.rules.state import AbortReason, Phase, Result
from games.rules.values import Timestamp, Uuid, Value, timestamp
from games.selectors.access import Viewer, knows_code
from games.selectors.awaited import awaited
from games.selectors.labels import labels, name_of
from games.selectors.snapshots import GameSnapshot, Penalties
from vatra_service.common import clock


class TermsView(Value, frozen=True):
    """What the players agree to. `plan` is null when the host wrote the penalties. A plan's penalties are in your
    language, if the plan has that translation.

    If `on_screen` is true, show each penalty being done to a drawn hand as its card is turned: a toy hammer's bonk for
    spades, a pat for hearts, a pinch for diamonds and a knuckle rub for clubs. The punishment is then `served` when its
    draw ends.
    """

    revision: int
    plan: str | None
    penalties: Penalties
    on_screen: bool


class Organiser(Value, frozen=True):
    player_id: Uuid
    username: str | None
    display_name: str


class GameView(Value, frozen=True):
    """A game as one viewer may know it. `you` is null without a seat. `code` and `join_url` are null unless the viewer
    has a seat or gave the code.

    Of two views of one game, keep the one with the higher `seq`. Count down from `deadline` minus `server_time`, not by
    your own clock. `finished_at` is set for an aborted game too.

    - `banned`: the host has banned the viewer, who may watch but not join.
    - `organising`: the viewer is the `organiser`.
    - `reference` is shown only to whoever gave it.
    - `awaited`, in a rematch's lobby, has the labels of the last game's people who have neither come nor left. It is
      empty for a viewer who may not see that game.
    - `quick`: the table is from `POST /quick-match`, and has no host.
    - `starts_at`: when the game starts by itself at the latest. It is set at a quick table once someone has agreed, and
      while the countdown of `options.auto_start` runs. Any update can move it, or make it null.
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
    name: str | None
    created_at: Timestamp
    finished_at: Timestamp | None
    organiser: Organiser | None
    quick: bool
    starts_at: Timestamp | None
    tournament: Uuid | None
    circle: Uuid | None
    organising: bool = False
    reference: str | None = None
    banned: bool = False
    awaited: tuple[str, ...] = ()


def game_view(table: GameSnapshot, viewer: Viewer, public: GameView | None = None) -> GameView:
    """`public` is the table's `public_view`, if that is at hand."""
    seat, now = table.state.seat_of(viewer.player_id), clock.now_ms()
    code = table.code if seat is not None or knows_code(table, viewer) else None
    you = None if seat is None else visibility.your_view(table.state, seat, now, now - table.host_seen_at)
    return replace(
        public or public_view(table),
        code=code,
        join_url=code and f"{viewer.base_url}/join/{code}",
        terms=terms_view(table, viewer.language),
        you=you if you is None or viewer.sees_cards else visibility.without_cards(you),
        server_time=timestamp(now),
        banned=viewer.player_id in table.state.banned,
        organising=table.state.is_organiser(viewer.player_id),
        reference=reference_for(table, viewer),
        awaited=tuple(awaited(table, viewer).values()) if table.last_game else (),
    )


def terms_view(table: GameSnapshot, language: str) -> TermsView:
    return TermsView(table.state.revision, table.plan, table.penalties_in(language), table.on_screen)


def reference_for(table: GameSnapshot, viewer: Viewer) -> str | None:
    return table.reference.text if table.reference and table.reference.owner_id == viewer.player_id else None


def public_view(table: GameSnapshot) -> GameView:
    """The part that is the same for every viewer, at any time."""
    state = table.state
    ends_at, starts_at = deadline(state), starts_by(state)
    return GameView(
        id=table.id,
        code=None,
        join_url=None,
        visibility=state.setup.visibility,
        seq=state.seq,
        phase=state.phase,
        options=state.options,
        terms=TermsView(state.revision, table.plan, table.penalties, table.on_screen),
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
        name=table.name or None,
        created_at=timestamp(table.created_at),
        finished_at=None if table.finished_at is None else timestamp(table.finished_at),
        organiser=_organiser(table),
        quick=state.quick,
        starts_at=None if starts_at is None else timestamp(starts_at),
        tournament=state.tournament,
        circle=table.circle,
    )


def _organiser(table: GameSnapshot) -> Organiser | None:
    if player_id := table.state.organiser:
        return Organiser(player_id, table.names[player_id].username, table.names[player_id].display_name)
    return None


def seat_views(table: GameSnapshot) -> list[SeatView]:
    label_of, named = labels(table), ((seat, name_of(table, seat)) for seat in table.state.seats)
    return [
        visibility.seat_view(table.state, seat, name.username, name.display_name, label_of[seat.number], name.automated)
        for seat, name in named
    ]
