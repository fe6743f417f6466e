"""Making, changing and playing in a circle."""

from functools import partial
from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from circles import leading, problems, selectors, tables
from circles.api import inputs
from circles.api.base import CircleRoute, documented
from circles.selectors import CircleView
from games.api.problems import type_of
from games.engine import Key
from games.rules.refusals import Refusal, Why
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import GameView
from games.services.lobby import TOO_MANY_GAMES
from games.services.terms import PLAN_NOT_ALLOWED
from players import accounts
from players.api.authentication import caller
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.common import qr


class Circles(CircleRoute):
    reading = Work.SLOW

    @documented(
        "list_circles", "List your circles", answer=page_of(CircleView), parameters=[inputs.CircleList, PageQuery]
    )
    def get(self, request: Request) -> Response:
        """Newest first."""
        own = selectors.circles_of(caller(request).pk).select_related("terms")
        show = partial(
            selectors.views, viewer=self.context.viewer, with_members=self.query(inputs.CircleList)["members"]
        )
        return Response(page(self, own, ("-created_at", "-id"), show))

    @documented(
        "create_circle",
        "Make a circle",
        *(NOT_FOUND, NOT_ALLOWED, type_of(Why.NOT_SEATED), PLAN_NOT_ALLOWED),
        *(problems.HAS_A_CIRCLE, problems.TOO_MANY_CIRCLES),
        body=inputs.NewCircle,
        status=201,
    )
    def post(self, request: Request) -> Response:
        """You become its leader. A guest can make one too.

        `from_game` names a game that you sit in or organise. The circle takes its terms, its options and those finished
        games of its evening that you could watch. The evening's other players can join without the code, until a leader
        makes a new one. `has_a_circle` means that the game belongs to a circle already.
        """

        def create() -> UUID:
            wanted = self.body(inputs.NewCircle)
            if not (game_id := wanted.pop("from_game", None)):
                return leading.create(leader=caller(request), **wanted).pk
            table, viewer = self.context._replace(game_id=str(game_id)).table(), self.context.viewer
            if not table.state.involves(viewer.player_id):
                raise Refusal(Why.NOT_SEATED)
            return leading.create_from_game(table, viewer, leader=caller(request), **wanted).pk

        return self.change(create, status=201)


class CircleDetail(CircleRoute):
    @documented("get_circle", "Read a circle")
    def get(self, request: Request, circle_id: str) -> Response:
        """For its members, and staff. A circle has no stream, so read it again to learn that a table has opened."""
        return Response(self.view(circle_id))

    @documented("update_circle", "Change a circle", problems.NOT_LEADER, PLAN_NOT_ALLOWED, body=inputs.CircleChanges)
    def patch(self, request: Request, circle_id: str) -> Response:
        """Whatever is left out stays. A table that is open keeps its terms, and so do its rematches."""
        return self.as_leader(lambda circle: leading.change(circle, **self.body(inputs.CircleChanges)))

    @documented("delete_circle", "Delete a circle", problems.NOT_LEADER, answer=None, status=204)
    def delete(self, request: Request, circle_id: str) -> Response:
        """Its games stay in their players' histories, and keep their points in seasons. Its games with real cards, its
        chats and its webhooks are deleted.
        """
        return self.as_leader(leading.delete, status=204)


class QrCode(CircleRoute):
    @documented("get_circle_qr_code", "Draw the join link as a QR code", answer=str, media_type="image/svg+xml")
    def get(self, request: Request, circle_id: str) -> HttpResponse:
        return HttpResponse(qr.svg(selectors.join_url(self.seen(), self.context.viewer.base_url)), "image/svg+xml")


class Table(CircleRoute):
    @documented("join_circle_table", "Sit down at the circle's table", TOO_MANY_GAMES, answer=GameView)
    def post(self, request: Request, circle_id: str) -> HttpResponse:
        """For members. Seats you in the circle's open lobby. If there is none, or it is full, a new private table opens
        with you as its host. Either way, you then `agree` to its terms.
        """

        @transaction.atomic
        def perform(key: Key | None) -> GameSnapshot:
            player, circle = accounts.lock(caller(request)), self.joined()
            self.body()
            return tables.seat(circle, player, self.context.viewer.base_url, key)

        return self.once(perform)
