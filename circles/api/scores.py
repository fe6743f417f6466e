"""A circle's standings, games and punishments, and its score sheet for real cards."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Prefetch, QuerySet
from django.http.response import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from circles import scoring, standings
from circles.api import inputs
from circles.api.base import CircleRoute, documented
from circles.models import Circle, Place, Score
from circles.problems import NOT_LEADER, TOO_MANY_SCORES
from games.api import points_tables, table_records
from games.models import Finish, Outcome
from games.rules.values import Timestamp, Uuid, Value
from players.api.inputs import TableSearch
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.shapes import timestamp
from vatra_service.api.spreadsheets import TableFormat

_RECORD_PARAMETERS = [inputs.CirclePeriod, table_records.RecordFilter, PageQuery]


class CardScore(Value, frozen=True):
    """A game with real cards. The `winner` called Fire."""

    id: Uuid
    played_at: Timestamp
    players: list[Uuid]
    winner: Uuid
    loser: Uuid


class PeriodRoute(CircleRoute):
    reading = Work.SLOW

    def since(self, circle: Circle) -> datetime | None:
        return standings.start_of_tonight(circle) if self.query(inputs.CirclePeriod)["period"] == "tonight" else None

    def finishes(self) -> QuerySet[Finish]:
        circle = self.seen()
        finishes, since = Finish.objects.filter(game__circle_id=circle.pk), self.since(circle)
        return finishes.filter(finished_at__gte=since) if since else finishes


class Standings(PeriodRoute):
    @documented(
        "get_circle_standings",
        "Read a circle's points",
        parameters=[inputs.CirclePeriod, TableFormat, TableSearch, PageQuery],
        **points_tables.AS_STANDINGS,
    )
    def get(self, request: Request, circle_id: str) -> HttpResponseBase:
        """Adds up the circle's tables, tournaments and games with real cards. Guests count, and bots have no row. A
        game that was aborted after its first deal gives 1 point to each who was still playing.

        Everyone who has played has a row, unless a leader removed them. With the period `all`, so do the members who
        have not played.
        """
        circle = self.seen()
        return points_tables.answer(self, standings.of_circle(circle, self.since(circle)), "circle")


class Games(PeriodRoute):
    @documented(
        "list_circle_games", "List a circle's finished games", parameters=_RECORD_PARAMETERS, **table_records.AS_GAMES
    )
    def get(self, request: Request, circle_id: str) -> HttpResponseBase:
        """Newest first. Games with real cards are under `scores`."""
        return table_records.games(self, self.finishes(), "circle")


class Punishments(PeriodRoute):
    @documented(
        "list_circle_punishments",
        "List a circle's punishments",
        parameters=_RECORD_PARAMETERS,
        **table_records.AS_PUNISHMENTS,
    )
    def get(self, request: Request, circle_id: str) -> HttpResponseBase:
        """Newest first."""
        return table_records.punishments(self, self.finishes(), "circle")


class Scores(PeriodRoute):
    @documented(
        "list_circle_scores",
        "List a circle's games with real cards",
        answer=page_of(CardScore),
        parameters=[inputs.CirclePeriod, PageQuery],
    )
    def get(self, request: Request, circle_id: str) -> Response:
        """Newest first."""
        circle = self.seen()
        scores, since = _with_real_cards(circle), self.since(circle)
        return Response(
            page(self, scores.filter(played_at__gte=since) if since else scores, ("-played_at", "-id"), _shown)
        )

    @documented(
        "create_circle_score",
        "Score a game with real cards",
        *(NOT_LEADER, TOO_MANY_SCORES),
        body=inputs.NewScore,
        answer=CardScore,
        status=201,
    )
    def post(self, request: Request, circle_id: str) -> Response:
        """`players` are the ids of 3 to 13 members, among them `winner` and `loser`. The game counts in the circle's
        standings, and nowhere else.
        """
        return self.change(lambda: scoring.record(self.led(), **self.body(inputs.NewScore)).pk, self._score, status=201)

    def _score(self, score_id: str) -> CardScore:
        if found := _shown(_with_real_cards(self.seen()).filter(pk=score_id)):
            return found[0]
        raise scoring.no_such_score()


class ScoreDetail(CircleRoute):
    @documented("delete_circle_score", "Undo a game with real cards", NOT_LEADER, answer=None, status=204)
    def delete(self, request: Request, circle_id: str, score_id: str) -> Response:
        return self.as_leader(lambda circle: scoring.undo(circle, score_id), status=204)


def _with_real_cards(circle: Circle) -> QuerySet[Score]:
    return circle.scores.filter(game=None).prefetch_related(Prefetch("places", Place.objects.order_by("pk")))


def _shown(scores: Iterable[Score]) -> list[CardScore]:
    def shown(score: Score) -> CardScore:
        by_outcome = {place.outcome: str(place.player_id) for place in score.places.all()}
        players = [str(place.player_id) for place in score.places.all()]
        return CardScore(
            str(score.pk), timestamp(score.played_at), players, by_outcome[Outcome.WON], by_outcome[Outcome.LOST]
        )

    return [shown(score) for score in scores if score.places.all()]  # it can be undone between the two queries
