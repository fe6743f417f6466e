"""A circle's scores: from its tables, and from games with real cards."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from circles import problems
from circles.models import Circle, Place, Score
from games.engine.follow_ups import StoredEvent, follows
from games.models import Game, Outcome, Seat
from games.rules import events as e
from games.rules.state import Phase, State
from games.selectors.snapshots import GameSnapshot
from games.stats.awards import awards
from vatra_service.api.problems import NOT_FOUND, Problem, invalid
from vatra_service.common import clock
from vatra_service.db.compiled import Among, CompiledQuery

MOST_WITH_REAL_CARDS = 10_000

_circles_of_games = CompiledQuery(
    lambda: Game.objects.filter(Among("pk"), circle_id__in=Circle.objects.values("pk")).values_list("id", "circle_id")
)
_scores_of_games = CompiledQuery(lambda: Score.objects.filter(Among("game")))


@follows(e.GameStarted)
def open_scores(events: list[StoredEvent]) -> None:
    """Whether a game counts in seasons is fixed here, so that nobody can choose it once they know the result.

    Needs no lock on the circle, as deleting one locks its games. A rematch can be taken in just then, though.
    """
    started = {each.game_id: each for each in events}
    for game_id, circle_id in _circles_of_games(started):
        start = started[str(game_id)]
        Score.objects.create(circle_id=circle_id, game_id=game_id, played_at=start.at, in_seasons=_in_seasons(start))


@follows(e.GameFinished, e.GameAborted)
def score_games(events: list[StoredEvent]) -> None:
    dealt = {each.game_id: each for each in events if each.state.hand}
    if scores := _scores_of_games.instances(dealt) if dealt else []:
        for score in scores:
            score.played_at = dealt[str(score.game_id)].at
        Score.objects.bulk_update(scores, ["played_at"])
        _give_places(scores, {game_id: each.state for game_id, each in dealt.items()})


def score_earlier_games(circle: Circle, tables: Sequence[GameSnapshot]) -> None:
    """For the evening that a circle was made from. These count as they do in its tally, and in no season."""
    dealt = {table.id: table.state for table in tables if table.state.hand and table.state.phase is not Phase.ABORTED}
    Score.objects.filter(game__pk__in=dealt, circle=None).update(circle=circle)  # their first circle was deleted
    unscored = Game.objects.filter(pk__in=dealt).exclude(pk__in=circle.scores.values("game"))
    scores = Score.objects.bulk_create(
        Score(circle=circle, game_id=game_id, played_at=finished_at or clock.now())
        for game_id, finished_at in unscored.values_list("pk", "finish__finished_at")
    )
    _give_places([score for score in scores if dealt[str(score.game_id)].phase is Phase.FINISHED], dealt)


def record(circle: Circle, players: list[UUID], winner: UUID, loser: UUID) -> Score:
    """A game with real cards. The caller has locked the circle."""
    if circle.members.current().filter(player__in=players).count() < len(players):
        raise invalid("players", _("Everyone who played must be a member of the circle."))
    if circle.scores.filter(game=None).count() >= MOST_WITH_REAL_CARDS:
        sentence = _("This circle has %(most)s games with real cards already. Make a new circle.")
        raise problems.TOO_MANY_SCORES(sentence, {"most": MOST_WITH_REAL_CARDS})
    score = Score.objects.create(circle=circle, played_at=clock.now())
    outcomes = {winner: Outcome.WON, loser: Outcome.LOST}
    Place.objects.bulk_create(
        Place(score=score, player_id=player_id, outcome=outcomes.get(player_id, Outcome.SAFE)) for player_id in players
    )
    return score


def undo(circle: Circle, score_id: str) -> None:
    deleted, _by_model = circle.scores.filter(game=None, pk=score_id).delete()
    if not deleted:
        raise no_such_score()


def no_such_score() -> Problem:
    return NOT_FOUND(_("This circle has no such game with real cards."))


def _in_seasons(start: StoredEvent) -> bool:
    """A tournament awards its own points, and with bots or programs one person could earn any number alone."""
    not_people = Seat.objects.filter(Q(player=None) | Q(player__automated=True), game__pk=start.game_id)
    return not start.state.tournament and not not_people.exists()


def _give_places(scores: list[Score], states: Mapping[str, State]) -> None:
    given = awards({str(score.game_id): states[str(score.game_id)] for score in scores})
    Place.objects.bulk_create(
        Place(score=score, player_id=player_id, **award._asdict())
        for score in scores
        for player_id, award in given[str(score.game_id)].items()
    )
