"""Finished games and their punishments, as histories show them."""

from collections.abc import Sequence
from typing import TypeVar
from uuid import UUID

from django.utils.translation import get_language

from games.models import Appearance, Finish, Hand, Outcome, Punishment, Reaction
from games.rules.cards import Card, Suit
from games.rules.legal import may_settle
from games.rules.options import Options
from games.rules.shown import SeatView
from games.rules.state import PunishmentStatus
from games.rules.values import Timestamp, Uuid, Value
from games.selectors import snapshots
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import seat_views
from vatra_service.api.shapes import timestamp


class Participant(Value, frozen=True):
    """A bot has neither an id nor a username, and an erased player has no username."""

    player_id: Uuid | None
    username: str | None
    display_name: str
    label: str


class PenaltyCount(Value, frozen=True):
    suit: Suit
    text: str
    count: int


class PunishmentRecord(Value, frozen=True):
    """`items` has all four suits. `may_settle`: you can post `punishment/settle` to `game` with this token.

    In the feed, `may_settle` is always false, and `status` and `settled_at` are those of the entry's time.
    """

    game: Uuid
    winner: Participant
    loser: Participant
    named: Card
    items: list[PenaltyCount]
    status: PunishmentStatus
    created_at: Timestamp
    settled_at: Timestamp | None
    may_settle: bool


class TableRecord(Value, frozen=True):
    """A game of a circle or a tournament. `outcome`, `reaction_ms` and `rating` are yours, and null if you sat out."""

    id: Uuid
    finished_at: Timestamp
    outcome: Outcome | None
    seats: list[SeatView]
    options: Options
    winner: int
    loser: int
    reaction_ms: int | None
    called_fire_too: bool
    rating: int | None
    punishment: PunishmentRecord
    name: str | None
    tournament: Uuid | None
    circle: Uuid | None


class GameRecord(TableRecord, frozen=True):
    """`reaction_ms` is the player's counted time in the last race, and `rating` is theirs after a rated game.

    `called_fire_too`: that time is of a second Fire call, which is no reaction and is left out of the statistics.
    """

    outcome: Outcome


Record = TypeVar("Record", bound=TableRecord)


def game_records(appearances: Sequence[Appearance], player_id: str | None = None) -> list[GameRecord]:
    """`player_id` is the reader's, if their token can make moves."""
    return _records(GameRecord, [(each, each) for each in appearances], player_id)


def table_records(finishes: Sequence[Finish], reader_id: UUID | None, player_id: str | None) -> list[TableRecord]:
    """`player_id` is the reader's too, if their token can make moves."""
    own = {each.finish_id: each for each in Appearance.objects.filter(finish__in=finishes, player=reader_id)}
    return _records(TableRecord, [(finish, own.get(finish.pk)) for finish in finishes], player_id)


def _records(
    kind: type[Record], games: Sequence[tuple[Finish | Appearance, Appearance | None]], player_id: str | None
) -> list[Record]:
    """Each game comes with the appearance of the player from whose side it is told, if there is one."""
    game_ids = [game.game_id for game, _ in games]
    punishments: dict[UUID, Punishment] = Punishment.objects.defer("deck").in_bulk(game_ids)
    found = snapshots.load_many(game_ids)
    last_races = [Hand.id_of(table.id, table.state.results[-1].hand) for table in found]
    second_calls = Reaction.objects.filter(result__in=last_races, by_fire=True)
    second_callers = set(second_calls.values_list("result__hand__game", "seat"))

    def record(game: Finish | Appearance, own: Appearance | None, table: GameSnapshot) -> Record:
        state, seats = table.state, seat_views(table)
        seat, drawn = own and state.seat_of(str(own.player_id)), state.current_punishment
        return kind(
            id=table.id,
            finished_at=timestamp(game.finished_at),
            outcome=Outcome(own.outcome) if own else None,
            seats=seats,
            options=state.options,
            name=table.name or None,
            tournament=state.tournament,
            circle=table.circle,
            winner=drawn.winner,
            loser=drawn.loser,
            reaction_ms=next((each.ms for each in state.results[-1].reactions if each.seat == seat), None),
            called_fire_too=(game.game_id, seat) in second_callers,
            rating=None if own is None or own.rating is None else round(own.rating),
            punishment=punishment_record(table, punishments[game.game_id], seats, player_id),
        )

    return [record(game, own, table) for (game, own), table in zip(games, found, strict=True)]


def punishment_record(
    table: GameSnapshot, punishment: Punishment, seats: list[SeatView], player_id: str | None = None
) -> PunishmentRecord:
    drawn, penalties = table.state.current_punishment, table.penalties_in(get_language())
    winner, loser = (
        Participant(each.player_id, each.username, each.display_name, each.label)
        for each in (seats[drawn.winner], seats[drawn.loser])
    )
    return PunishmentRecord(
        game=table.id,
        winner=winner,
        loser=loser,
        named=punishment.named,
        items=[PenaltyCount(suit, getattr(penalties, suit), getattr(punishment, suit)) for suit in Suit],
        status=PunishmentStatus(punishment.status),
        created_at=timestamp(punishment.created_at),
        settled_at=timestamp(punishment.settled_at) if punishment.settled_at else None,
        may_settle=may_settle(table.state, player_id),
    )
