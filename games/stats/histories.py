"""Which of a player's games and records a caller may see."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Appearance, Outcome, Rating, Rivalry
from players.models import Player


def appearances(player: Player, caller: Player | None) -> QuerySet[Appearance]:
    games = Appearance.objects.filter(player=player)
    if caller == player:
        return games
    return games.filter(Q(public=True) | _also_played(caller) if caller else Q(public=True))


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
    return games.filter(_also_played(rival)).exclude(player=rival) if rival else games.none()


def with_a_punishment(
    games: QuerySet[Appearance], role: str | None = None, status: str | None = None
) -> QuerySet[Appearance]:
    outcomes = {"winner": [Outcome.WON], "loser": [Outcome.LOST], None: [Outcome.WON, Outcome.LOST]}[role]
    games = games.filter(outcome__in=outcomes)
    return games.filter(punishment_status=status) if status else games


def rivalries(player: Player, caller: Player | None) -> QuerySet[Rivalry]:
    """Private games count only for the two people in the record: they would tell others who plays with whom."""
    records = Rivalry.objects.filter(player=player).select_related("opponent")
    if caller is None or caller == player:
        return records.filter(with_private=caller == player)
    return records.filter(Q(with_private=True, opponent=caller) | Q(with_private=False) & ~Q(opponent=caller))


def ranked() -> QuerySet[Rating]:
    return Rating.objects.filter(player__erased_at=None, player__suspended_at=None).select_related("player")


def rank_of(rating: Rating) -> int:
    """Those whose ratings show as the same number share a rank."""
    return ranked().filter(value__gt=round(rating.value) + 0.5).count() + 1


def _also_played(other: Player) -> Exists:
    return Exists(Appearance.objects.filter(player=other, finish=OuterRef("finish")))
