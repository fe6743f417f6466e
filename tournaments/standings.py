"""The points table of a tournament."""

from games.selectors.labels import told_apart
from games.selectors.snapshots import Name
from games.stats.points import Ranked, Score, rank
from games.stats.points_tables import add_up
from tournaments.models import Tournament, awarded_places

_NAMES = ("player__username", "player__display_name")
_ENTRANT = "entrant__player_id"


def of_tournament(tournament: Tournament) -> list[Ranked]:
    """Every entrant but the suspended."""
    rows = tournament.entrants.order_by("named_at", "pk").values_list("player", *_NAMES)
    names = {player_id: Name(*name) for player_id, *name in rows}
    labels = dict(zip(names, told_apart(list(names.values())), strict=True))
    suspended = set(tournament.entrants.exclude(player__suspended_at=None).values_list("player", flat=True))
    scores = {score.player_id: score for score in add_up(awarded_places(tournament.tables.all()), _ENTRANT)}
    everyone = rank(scores.get(player_id, Score(player_id)) for player_id in labels if player_id not in suspended)
    return [each._replace(label=labels[each.score.player_id]) for each in everyone]
