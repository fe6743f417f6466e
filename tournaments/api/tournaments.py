"""Making, entering, running and following a tournament."""

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from circles.problems import NOT_LEADER
from games.api.inputs import Invitation
from games.services.terms import PLAN_NOT_ALLOWED
from players.api.authentication import caller
from tournaments import entering, live, organising, problems, selectors, snapshots
from tournaments.api import inputs
from tournaments.api.base import TournamentRoute, documented
from tournaments.models import Tournament
from tournaments.problems import NOT_ENTERED, NOT_ORGANISER, ROUND_IN_PLAY, WRONG_PHASE
from tournaments.shapes import TournamentView
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.common import qr

_BY_CODE = OpenApiParameter("code", description="Lists the one tournament with this code, in place of your own.")
_BETWEEN_ROUNDS = (NOT_ORGANISER, WRONG_PHASE, ROUND_IN_PLAY, PLAN_NOT_ALLOWED)


class Tournaments(TournamentRoute):
    reading = Work.SLOW

    @documented(
        "list_tournaments",
        "List your tournaments",
        NOT_FOUND,
        answer=page_of(TournamentView),
        parameters=[_BY_CODE, PageQuery, inputs.ViewSize],
    )
    def get(self, request: Request) -> Response:
        """Those that you organise or have entered, and those of your circles, newest first."""
        if code := request.query_params.get("code"):
            listed = Tournament.objects.filter(pk=self.behind(code).pk)
        else:
            listed = selectors.visible_to(caller(request).pk)
        return Response(page(self, listed, ("-created_at", "-id"), self._views))

    def _views(self, tournaments: list[Tournament]) -> list[TournamentView]:
        return [self.shown(each) for each in tournaments]

    @documented(
        "create_tournament",
        "Make a tournament",
        *(NOT_ALLOWED, NOT_LEADER, PLAN_NOT_ALLOWED, problems.TOO_MANY_TOURNAMENTS),
        body=inputs.NewTournament,
        status=201,
    )
    def post(self, request: Request) -> Response:
        """For a registered player, who becomes its organiser. To play in it too, join it.

        The server sets `options.max_players` for each table, and ignores `options.auto_start`.
        """
        return self.change(lambda: organising.create(caller(request), **self.body(inputs.NewTournament)), status=201)


class TournamentDetail(TournamentRoute):
    @documented("get_tournament", "Read a tournament")
    def get(self, request: Request, tournament_id: str) -> Response:
        return Response(self.shown(self.seen()))

    @documented(
        "update_tournament",
        "Change a tournament",
        *_BETWEEN_ROUNDS,
        problems.TOO_MANY_TOURNAMENTS,
        body=inputs.TournamentChanges,
    )
    def patch(self, request: Request, tournament_id: str) -> Response:
        """For the organiser, between rounds. Whatever is left out stays. If the penalties or options change, entrants
        must agree again.

        `rounds` alone can also be raised during a round, and after the end until `extendable_until`, but not once a
        final is seated.
        """
        return self.change(
            self.organised, lambda found: organising.change(found, **self.body(inputs.TournamentChanges))
        )


class Stream(TournamentRoute):
    @documented("stream_tournament", "Follow a tournament", media_type="text/event-stream")
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        """Server-Sent Events. Each `data:` line is the whole tournament as it stands: one at once, and then one after
        each change. The stream may skip a state that did not last.

        An entrant's client goes to `you.game` when that changes. A round is in play while `counts.tables_in_play` is
        above 0.
        """
        return live.stream(self.snapshot(self.seen()), self.context.follower(), self.small)


class QrCode(TournamentRoute):
    @documented("get_tournament_qr_code", "Draw the join link as a QR code", answer=str, media_type="image/svg+xml")
    def get(self, request: Request, tournament_id: str) -> HttpResponse:
        return HttpResponse(qr.svg(snapshots.join_url(self.seen(), self.context.viewer)), "image/svg+xml")


class Join(TournamentRoute):
    @documented(
        "join_tournament",
        "Enter a tournament",
        NOT_FOUND,
        NOT_ALLOWED,
        WRONG_PHASE,
        problems.TOURNAMENT_FULL,
        body=Invitation,
    )
    def post(self, request: Request) -> Response:
        """Send the `code`, or the whole `join_url`, and then `agree`. A late entrant plays from the next round. Only
        its members can enter the tournament of a circle.
        """
        return self.change(
            lambda: self.locked(self.behind(self.body(Invitation)["code"]).pk),
            lambda found: entering.join(found, caller(request)),
        )


class Agree(TournamentRoute):
    @documented(
        "agree_to_tournament",
        "Agree to a tournament's terms",
        *(NOT_ENTERED, WRONG_PHASE, problems.TERMS_CHANGED),
        body=inputs.TournamentConsent,
    )
    def post(self, request: Request, tournament_id: str) -> Response:
        """Once, for every round. Only those who have agreed are seated."""
        return self.change(
            self.locked, lambda found: entering.agree(found, caller(request), **self.body(inputs.TournamentConsent))
        )


class Leave(TournamentRoute):
    @documented("leave_tournament", "Leave a tournament", NOT_ENTERED, WRONG_PHASE)
    def post(self, request: Request, tournament_id: str) -> Response:
        """You keep your points, and are seated no more. A game that has started is still yours to play."""
        return self.change(self.locked, lambda found: entering.leave(found, caller(request), **self.body()))


class EnteredPlayer(TournamentRoute):
    @documented("remove_entrant", "Remove an entrant", NOT_ORGANISER, WRONG_PHASE, parameters=[inputs.EntrantRemoval])
    def delete(self, request: Request, tournament_id: str, player_id: str) -> Response:
        """As if they had left, but they cannot join again unless `ban` is false."""
        return self.change(
            self.organised, lambda found: entering.remove(found, player_id, **self.query(inputs.EntrantRemoval))
        )


class BannedPlayer(TournamentRoute):
    @documented("lift_tournament_ban", "Let a removed entrant back", NOT_ORGANISER)
    def delete(self, request: Request, tournament_id: str, player_id: str) -> Response:
        """They can then join again, and have their points."""
        return self.change(self.organised, lambda found: entering.lift_ban(found, player_id))


class Rounds(TournamentRoute):
    writing = Work.SLOW

    @documented(
        "seat_round",
        "Seat the next round",
        *_BETWEEN_ROUNDS,
        problems.TOO_FEW_PLAYERS,
        problems.TOO_MANY_TOURNAMENTS,
        body=inputs.NewRound,
        status=201,
    )
    def post(self, request: Request, tournament_id: str) -> Response:
        """Each table starts when all its players have agreed there, or when you `start` it without the others.
        `round_in_play` means that a table is unfinished, and `too_few_players` that fewer than three can be seated.

        A final can also be seated after the end, until `extendable_until`. It ends the tournament.
        """
        return self.change(
            self.organised, lambda found: organising.seat_a_round(found, **self.body(inputs.NewRound)), 201
        )


class Finish(TournamentRoute):
    writing = Work.SLOW

    @documented("finish_tournament", "End a tournament early", NOT_ORGANISER)
    def post(self, request: Request, tournament_id: str) -> Response:
        """Lobbies are called off. Games that have started play out, and count."""
        return self.change(self.organised, lambda found: organising.finish(found, extendable=True, **self.body()))
