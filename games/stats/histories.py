"""Which of a player's games and records a caller may see."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Appearance, Outcome, Rating
from games.selectors.access import shows_someone_hidden
from players.models import Player
from players.privacy import Reader


def appearances(player: Player, reader: Reader) -> QuerySet[Appearance]:
    games = Appearance.objects.filter(player=player)
    return games if reader.player_id == player.pk else games.filter(open_to(reader))


def open_to(reader: Reader) -> Q:
    """Matches the appearances in games that the reader sat in, or that are public to them."""
    public = Q(public=True) & ~shows_someone_hidden(reader, "game")
    return public | Q(_also_played(reader.player_id)) if reader.player_id else public


def narrowed(
    games: QuerySet[Appearance],
    outcome: Outcome | None = None,
    opponent: str | None = None,
    traveling_card: bool | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> QuerySet[Appearance]:
    wanted = {"outcome": outcome, "traveling_card": traveling_card, "finished_at__gte": since, "finished_at__lt": until}
    games = games.filter(**{lookup: value for lookup, value in wanted.items() if value is not None})
    if opponent is None:
        return games
    rival = Player.objects.named(opponent).first()
    return games.filter(_also_played(rival.pk)).exclude(player=rival) if rival else games.none()


def with_a_punishment(
    games: QuerySet[Appearance], role: str | None = None, status: str | None = None
) -> QuerySet[Appearance]:
    outcomes = {"winner": [Outcome.WON], "loser": [Outcome.LOST], None: [Outcome.WON, Outcome.LOST]}[role]
    games = games.filter(outcome__in=outcomes)
    return games.filter(punishment_status=status) if status else games


def ranked() -> QuerySet[Rating]:
    return Rating.objects.filter(player__erased_at=None, player__suspended_at=None).select_related("player")


def ranks_of(best_first: Sequence[Rating]) -> list[int]:
    """Ranks count hidden accounts too. Players whose ratings show as the same number share a rank."""
    bars = [round(rating.value) + 0.5 for rating in best_first]
    if not bars:
        return []
    above_all = ranked().filter(value__gt=bars[0]).count()
    between = sorted(ranked().filter(value__gt=bars[-1], value__lte=bars[0]).values_list("value", flat=True))
    return [above_all + len(between) - bisect_right(between, bar) + 1 for bar in bars]


def _also_played(other: UUID) -> Exists:
    return Exists(Appearance.objects.filter(player=other, finish=OuterRef("finish")))
