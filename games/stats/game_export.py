"""Every finished game as NDJSON, for analysts. The API, the admin and `export_games` all give these bytes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

import msgspec
from django.db.models import Max, QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import get_language

from games.models import Finish, Hand, Punishment, Strike
from games.rules.options import Options, Visibility
from games.rules.shown import SeatView
from games.rules.values import Timestamp, Uuid, Value, timestamp
from games.selectors import snapshots
from games.selectors.hands import OpenHand, open_hands
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import TermsView, seat_views, terms_view
from games.stats.records import PunishmentRecord, punishment_record
from vatra_service.api.downloads import download
from vatra_service.api.paging import in_batches
from vatra_service.common.clock import to_ms
from vatra_service.common.pacing import paced
from vatra_service.db.compiled import Among, CompiledQuery

MEDIA_TYPE = "application/x-ndjson"
GAMES_IN_A_BATCH = 20
_END_OF_A_LINE = b"}\n"

_ended_hands = CompiledQuery(lambda: Hand.objects.filter(Among("game"), ended_at__isnull=False).order_by("number"))
_punishments = CompiledQuery(lambda: Punishment.objects.filter(Among("game")))
_struck = CompiledQuery(lambda: Strike.objects.in_force().filter(Among("game")).values_list("game_id"))


class Unreadable(Exception):
    """Names the game and its time, so that an export of other periods can go round it."""


class ExportedGame(Value, frozen=True):
    """One line of the export. `winner` and `loser` are seats, and `hands` has the ended hands, oldest first.

    `rated`: it was played for ratings. `struck`: staff have since taken it out of ratings and seasons.
    """

    id: Uuid
    name: str | None
    created_at: Timestamp
    finished_at: Timestamp
    visibility: Visibility
    tournament: Uuid | None
    circle: Uuid | None
    rated: bool
    struck: bool
    options: Options
    terms: TermsView
    seats: list[SeatView]
    winner: int
    loser: int
    hands: list[OpenHand]
    punishment: PunishmentRecord


def finished(since: datetime | None = None, until: datetime | None = None) -> QuerySet[Finish]:
    """Only games that have finished by now, so that a slow download gives nothing from after its permission's check."""
    finishes = Finish.objects.filter(pk__lte=Finish.objects.aggregate(last=Max("pk", default=0))["last"])
    bounds = {"finished_at__gte": since, "finished_at__lt": until}
    return finishes.filter(**{lookup: moment for lookup, moment in bounds.items() if moment})


def as_download(finishes: QuerySet[Finish]) -> StreamingHttpResponse:
    return download("vatra-games.ndjson", MEDIA_TYPE, chunks(finishes))


def chunks(finishes: QuerySet[Finish], progress: Callable[[int], object] = lambda games: None) -> Iterator[bytes]:
    """Every chunk but the last stops just short of a line's end, so a file that was cut off does not parse."""
    held_back = b""
    for batch in in_batches(finishes, ("id",), GAMES_IN_A_BATCH):
        lines = b"".join(msgspec.json.encode(game) + b"\n" for game in paced(_games(batch)))
        yield held_back + lines.removesuffix(_END_OF_A_LINE)
        held_back = _END_OF_A_LINE
        progress(len(batch))
    yield held_back


def _games(finishes: Sequence[Finish]) -> Iterator[ExportedGame]:
    game_ids = [finish.game_id for finish in finishes]
    punishments = {punishment.pk: punishment for punishment in _punishments.instances(game_ids)}
    struck = {game_id for (game_id,) in _struck(game_ids)}
    ended, hands = _ended_hands.instances(game_ids), defaultdict(list)
    for row, hand in zip(ended, open_hands(ended), strict=True):
        hands[row.game_id].append(hand)
    tables = snapshots.load_each(game_ids)
    for finish in finishes:
        if isinstance(table := tables[str(finish.game_id)], Exception):
            raise Unreadable(f"game {finish.game_id}, which finished at {finish.finished_at}, cannot be read: {table}")
        yield _game(table, finish, hands[finish.game_id], punishments[finish.game_id], finish.game_id in struck)


def _game(
    table: GameSnapshot, finish: Finish, hands: list[OpenHand], punishment: Punishment, struck: bool
) -> ExportedGame:
    state, seats = table.state, seat_views(table)
    return ExportedGame(
        id=table.id,
        name=table.name or None,
        created_at=timestamp(table.created_at),
        finished_at=timestamp(to_ms(finish.finished_at)),
        visibility=state.setup.visibility,
        tournament=state.tournament,
        circle=table.circle,
        rated=finish.rated,
        struck=struck,
        options=state.options,
        terms=terms_view(table, get_language()),
        seats=seats,
        winner=state.current_punishment.winner,
        loser=state.current_punishment.loser,
        hands=hands,
        punishment=punishment_record(table, punishment, seats),
    )
