"""The points table of a period or a season."""

from django.db.models import Exists, OuterRef, Q

from games.models import Appearance, Seat
from games.stats import histories
from games.stats.points import Ranked, Score, rank
from games.stats.points_tables import add_up
from players.models import Player
from players.privacy import Reader
from tournaments.models import RoundTable, awarded_places
from tournaments.periods import Period

_ENTRANT = "entrant__player_id"


def of_period(period: Period, reader: Reader) -> list[Ranked]:
    """Ranks players by the tournaments' tables and the other rated games that ended in the period.

    Like the leaderboard, it leaves out guests, programs, the suspended and the erased, and skips the ranks of the
    accounts that the reader may not know of.
    """
    own_seats = Seat.objects.filter(player__pk=reader.player_id) if reader.player_id else Seat.objects.none()
    sat_in = Q(game__in=own_seats.values("game"))
    at_a_tournament = Exists(RoundTable.objects.filter(game=OuterRef("game")))
    lines = Appearance.objects.filter(
        period.counts("finished_at", known=histories.open_to(reader)), ~at_a_tournament, rating__isnull=False
    )
    # An adopted guest's places do not count, or a member could enter as a guest and sign in only on a good night.
    adopted = Exists(Seat.objects.filter(game=OuterRef("table"), player=OuterRef("entrant__player"), adopted=True))
    places = awarded_places(RoundTable.objects.filter(period.counts("scored_at", known=sat_in))).filter(~adopted)
    scores = {score.player_id: score for score in add_up(lines, "player_id")}
    for score in add_up(places.filter(entrant__player__guest=False, entrant__player__automated=False), _ENTRANT):
        scores[score.player_id] = score.plus(scores.get(score.player_id, Score(score.player_id)))
    gone = set(Player.objects.exclude(erased_at=None, suspended_at=None).values_list("id", flat=True))
    hidden = set(Player.objects.filter(reader.hidden()).values_list("id", flat=True))
    return rank((score for score in scores.values() if score.player_id not in gone), hidden)
