"""A player's finished games, punishments and rating over time."""

from functools import partial

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import records_csv
from games.models import Appearance, Outcome
from games.rules.state import PunishmentStatus
from games.stats import histories
from games.stats.figures import RatingPoint, rating_points
from games.stats.records import GameRecord, PunishmentRecord, game_records
from players.api.authentication import optional_bearer, reader_of
from players.api.inputs import username_field
from players.api.views import player_named
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import BooleanField, Choice, Period, Query
from vatra_service.api.paging import PageQuery, in_batches, page, page_of
from vatra_service.api.problems import NOT_FOUND
from vatra_service.api.spreadsheets import SEPARATORS
from vatra_service.api.views import ApiView

documented = partial(schema.documented, tag="Histories", refusals=[NOT_FOUND])
_NEWEST_FIRST = ("-finish_id",)


class HistoryFilter(Period):
    outcome = Choice(list(Outcome), required=False, help_text="Only the games that ended so for the player.")
    opponent = username_field(
        required=False, help_text="Only the games with this username. An unknown one matches nothing."
    )
    traveling_card = BooleanField(
        required=False, help_text="Only the games with the traveling card, or only those without."
    )
    format = Choice(
        ["json", "csv"], required=False, help_text="`csv` streams every matching game, with its times in `tz`."
    )
    separator = Choice(list(SEPARATORS), default="comma", help_text="What separates the CSV's columns.")


class PunishmentFilter(Query):
    role = Choice(["winner", "loser"], required=False, help_text="Only those in which the player had this role.")
    status = Choice(
        list(PunishmentStatus),
        required=False,
        help_text="`drawing` matches nothing, as only finished games are listed.",
    )


class History(ApiView):
    reading = Work.SLOW

    def visible_games(self) -> QuerySet[Appearance]:
        return histories.appearances(player_named(self.request, self.kwargs["username"]), reader_of(self.request))

    def records(self, games: list[Appearance]) -> list[GameRecord]:
        bearer = optional_bearer(self.request)
        return game_records(games, str(bearer.player.pk) if bearer and bearer.sees_cards else None)


class Games(History):
    @documented(
        "list_player_games",
        "List a player's finished games",
        answer=page_of(GameRecord),
        csv_columns=records_csv.GAME_COLUMNS,
        parameters=[HistoryFilter, PageQuery],
    )
    def get(self, request: Request, username: str) -> HttpResponseBase:
        """Newest first. A private game shows only to those who sat in it."""
        games, wanted = self.visible_games(), self.query(HistoryFilter)
        as_csv, zone, separator = wanted.pop("format", None) == "csv", wanted.pop("tz"), wanted.pop("separator")
        games = histories.narrowed(games, **wanted)
        if as_csv:
            return records_csv.of_games(username, map(game_records, in_batches(games, _NEWEST_FIRST)), zone, separator)
        return Response(page(self, games, _NEWEST_FIRST, self.records))


class Punishments(History):
    @documented(
        "list_player_punishments",
        "List a player's punishments",
        answer=page_of(PunishmentRecord),
        parameters=[PunishmentFilter, PageQuery],
    )
    def get(self, request: Request, username: str) -> Response:
        """Those that the player drew or is to deliver, newest first, from games that you may see."""
        games = histories.with_a_punishment(self.visible_games(), **self.query(PunishmentFilter))
        return Response(
            page(self, games, _NEWEST_FIRST, lambda found: [game.punishment for game in self.records(found)])
        )


class Ratings(History):
    @documented(
        "list_player_ratings", "List a player's rating over time", answer=page_of(RatingPoint), parameters=[PageQuery]
    )
    def get(self, request: Request, username: str) -> Response:
        """The rating after each rated game that you may see, newest first."""
        return Response(page(self, self.visible_games().filter(rating__isnull=False), _NEWEST_FIRST, rating_points))
