"""Entries as readers and receivers get them. The API's reference is made from these.

To add a type, give it a shape here, write it in `of_games.py` or `of_tournaments.py`, and describe it in `reading.py`.
"""

from typing import get_args

from games.rules.options import BotLevel
from games.rules.state import AbortReason
from games.rules.values import Timestamp, Uuid, Value
from games.stats.points_tables import PointsStanding
from games.stats.records import PunishmentRecord


class FeedSeat(Value, frozen=True):
    """Who has a seat, under their present name. Show `label`."""

    seat: int
    player_id: Uuid | None
    username: str | None
    display_name: str
    label: str
    bot: BotLevel | None
    automated: bool


class FeedGame(Value, frozen=True):
    """`game` is the game's id. `tournament` is the id of its tournament, or null."""

    game: Uuid
    name: str
    seats: list[FeedSeat]
    tournament: Uuid | None


class FinishedFeedGame(FeedGame, frozen=True):
    """`winner` and `loser` are seats. The punishment's `status` is the one that it had when the game finished.

    A punishment that settles itself, such as a bot's, is settled here already. A `punishment.settled` entry follows.
    """

    winner: int
    loser: int
    punishment: PunishmentRecord


class AbortedFeedGame(FeedGame, frozen=True):
    reason: AbortReason


class FeedTournament(Value, frozen=True):
    """`tournament` is the tournament's id, and `round` is the last round that was seated."""

    tournament: Uuid
    name: str
    round: int


class FinishedFeedTournament(FeedTournament, frozen=True):
    """`standings` count the tables up to `round`, which is the last round that was seated."""

    standings: list[PointsStanding]


class ShownEntry(Value, frozen=True, tag_field="type"):
    id: Uuid
    cursor: int
    timestamp: Timestamp


class GameStartedEntry(ShownEntry, frozen=True, tag="game.started"):
    """A game started."""

    data: FeedGame


class GameFinishedEntry(ShownEntry, frozen=True, tag="game.finished"):
    """A game finished, and its punishment was drawn."""

    data: FinishedFeedGame


class GameAbortedEntry(ShownEntry, frozen=True, tag="game.aborted"):
    """A game or a lobby stopped, and is in nobody's statistics."""

    data: AbortedFeedGame


class PunishmentSettledEntry(ShownEntry, frozen=True, tag="punishment.settled"):
    """A punishment was served or forgiven."""

    data: PunishmentRecord


class PunishmentReopenedEntry(ShownEntry, frozen=True, tag="punishment.reopened"):
    """Staff undid a settlement, so the punishment was owed again."""

    data: PunishmentRecord


class RoundStartedEntry(ShownEntry, frozen=True, tag="tournament.round_started"):
    """A round of a tournament was seated."""

    data: FeedTournament


class TournamentFinishedEntry(ShownEntry, frozen=True, tag="tournament.finished"):
    """A tournament has finished, and its last game is over. It comes again if a round or a final is added."""

    data: FinishedFeedTournament


AnyEntry = (
    GameStartedEntry
    | GameFinishedEntry
    | GameAbortedEntry
    | PunishmentSettledEntry
    | PunishmentReopenedEntry
    | RoundStartedEntry
    | TournamentFinishedEntry
)


class FeedPage(Value, frozen=True):
    """Send `cursor` as the next `after`, and you get every entry once. Cursors rise, but may skip numbers."""

    results: list[AnyEntry]
    cursor: int


def type_of(shape: type[ShownEntry]) -> str:
    return str(shape.__struct_config__.tag)


SHAPES = {type_of(shape): shape for shape in get_args(AnyEntry)}
