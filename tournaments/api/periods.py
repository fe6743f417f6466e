"""The points tables of periods and seasons."""

from datetime import date
from functools import partial

from django.http.response import HttpResponseBase
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import points_tables
from players.api.authentication import reader_of
from players.api.inputs import TableSearch
from players.api.permissions import CanReadClubLists
from tournaments.api import inputs
from tournaments.models import Season
from tournaments.period_standings import PeriodStandings
from tournaments.periods import Period
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery, page, page_of, sorted_page_wanted
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.api.shapes import Shape
from vatra_service.api.spreadsheets import TableFormat
from vatra_service.api.views import ApiView

documented = partial(schema.documented, tag="Histories")


class SeasonView(Shape, frozen=True):
    """Both days are included, in the club's time zone."""

    slug: str
    name: str
    first_day: date
    last_day: date


class Standings(ApiView):
    permission_classes = (CanReadClubLists,)
    reading = Work.SLOW

    @documented(
        "get_standings",
        "Read the points of a period",
        parameters=[inputs.StandingsPeriod, TableSearch, PageQuery],
        refusals=[NOT_ALLOWED],
        **points_tables.AS_STANDINGS,
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Adds up the rated games, and the tables of tournaments and circles, that ended in the period. A win gives 2
        points, a loss none, and any other game 1. Games that staff struck do not count, nor do games with real cards or
        a circle's games with bots.

        Guests, programs, and suspended and erased players have no row. Nor has a private account that you may not see,
        and its rank is skipped.

        A private game that you did not sit in, such as a tournament's, counts only if the period covers the whole day
        on which it ended, in `tz`. Dates always cover whole days.
        """
        wanted = self.query(inputs.StandingsPeriod)
        period = Period(wanted.get("since"), wanted.get("until"), wanted["tz"])
        return _answer(self, period, "standings")


class Seasons(ApiView):
    permission_classes = (CanReadClubLists,)

    @documented(
        "list_seasons", "List the seasons", answer=page_of(SeasonView), parameters=[PageQuery], refusals=[NOT_ALLOWED]
    )
    def get(self, request: Request) -> Response:
        """The latest to begin comes first."""
        return Response(page(self, Season.objects.all(), ("-first_day", "-id"), _season_views))


class SeasonStandings(ApiView):
    permission_classes = (CanReadClubLists,)
    reading = Work.SLOW

    @documented(
        "get_season_standings",
        "Read a season's points",
        parameters=[TableFormat, TableSearch, PageQuery],
        refusals=[NOT_ALLOWED, NOT_FOUND],
        **points_tables.AS_STANDINGS,
    )
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """As `GET /standings`, from the first day of the season to its last, in the time zone of the club."""
        season = Season.objects.filter(slug=slug.lower()).first()
        if season is None:
            raise NOT_FOUND(_("There is no such season. GET /seasons lists them."))
        return _answer(self, season.period, season.slug)


def _answer(view: ApiView, period: Period, name: str) -> HttpResponseBase:
    after, limit = sorted_page_wanted(view)
    needs_all = view.query(TableSearch).get("search") or view.query(TableFormat).get("format") == "csv"
    standings = PeriodStandings(period, reader_of(view.request))
    # One row more than the page, for its last tie-break and its `next`.
    return points_tables.answer(view, standings.whole() if needs_all else standings.stretch(after, limit + 1), name)


def _season_views(seasons: list[Season]) -> list[SeasonView]:
    return [SeasonView(season.slug, season.name, season.first_day, season.last_day) for season in seasons]
