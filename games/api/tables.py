"""Finding, opening and arranging tables."""

from functools import partial

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import inputs, reference
from games.api.base import GameRoute, PlayRoute
from games.engine import Command, Key
from games.models import Game, Seat
from games.rules import commands as c
from games.rules.legal import seat_for
from games.rules.options import Visibility
from games.rules.refusals import Why
from games.selectors import access, snapshots
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import GameView, game_view
from games.services import lobby, quick_match, rematches
from games.services.lobby import TOO_MANY_GAMES, SetupChanges
from games.services.terms import PLAN_NOT_ALLOWED
from players import rates
from players.api.authentication import caller, optional_bearer, reader_of
from players.privacy import Clearance
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.problems import invalid

documented = partial(reference.documented, tag="Tables")
_JOINING = (Why.NOT_FOUND, Why.NOT_ALLOWED, Why.WRONG_PHASE, Why.TABLE_FULL, TOO_MANY_GAMES)


class Games(GameRoute):
    @documented("list_games", "List games", answer=page_of(GameView), parameters=[inputs.GameFilter, PageQuery])
    def get(self, request: Request) -> HttpResponse:
        """Public games, or with `mine` or `organising` your own, newest first.

        A member is shown only the public games that members or staff opened.
        """
        wanted = self.query(inputs.GameFilter)
        games: QuerySet[Game] = Game.objects.only("created_at")
        if wanted["mine"] and wanted["organising"]:
            seated = Seat.objects.filter(player=caller(request)).values("game")
            games = games.filter(pk__in=seated.union(Game.objects.filter(organiser=caller(request)).values("id")))
        elif wanted["mine"]:
            games = games.filter(seats__player=caller(request))
        elif wanted["organising"]:
            games = games.filter(organiser=caller(request))
        else:
            games = self._public(games)
        if "phase" in wanted:
            games = games.filter(phase__in=wanted["phase"])
        return Response(page(self, games, ("-created_at", "-id"), self._views))

    def _public(self, games: QuerySet[Game]) -> QuerySet[Game]:
        bearer, reader = optional_bearer(self.request), reader_of(self.request)
        shown = Q(pk__in=()) if reader.clearance is Clearance.NONE else ~access.shows_someone_hidden(reader)
        if bearer:
            shown |= Q(Exists(Seat.objects.filter(game=OuterRef("pk"), player=bearer.player)))
            shown |= Q(organiser=bearer.player)
        if reader.clearance is Clearance.MEMBERS:
            shown &= Q(opened_by_club=True)
        return games.filter(shown, visibility=Visibility.PUBLIC)

    def _views(self, games: list[Game]) -> list[GameView]:
        found = snapshots.load_many([game.pk for game in games])
        return [game_view(table, self.context.viewer) for table in found if access.may_see(table, self.context.viewer)]

    @documented("create_game", "Open a table", PLAN_NOT_ALLOWED, TOO_MANY_GAMES, body=inputs.TableSetup, status=201)
    def post(self, request: Request) -> HttpResponse:
        """You take seat 0 as its host, and agree to the terms by setting them. Every field is optional.

        With `"seat": false` you are its organiser instead. You have a host's rights, `host` stays null, and you watch
        as a spectator. You may also join and play.
        """

        def build(key: Key | None) -> Command:
            wanted = self.body(inputs.TableSetup)
            heading = {name: wanted.pop(name) for name in inputs.TableSetup.ON_OPENING if name in wanted}
            return lobby.opening(caller(request), SetupChanges(**wanted), key, **heading)

        return self.submit_once(build, 201)


class QuickMatch(GameRoute):
    writing = Work.LOCKING

    @documented("quick_match", "Play with strangers", PLAN_NOT_ALLOWED, TOO_MANY_GAMES, body=inputs.QuickMatch)
    def post(self, request: Request) -> HttpResponse:
        """Seats you at the fullest waiting quick table, or opens one. If you are waiting already, you get that table.
        Club members are seated only with club members.

        Show the terms, and `agree` before `you.agree_by`, which is 30 s away, or the server frees your seat.

        The table takes newcomers until 15 s after the first agreement. It then starts once everyone seated has agreed,
        with bots if there are fewer than three people. It starts at once when six have agreed.
        """
        return self.once(lambda key: quick_match.seat(caller(request), **self.body(inputs.QuickMatch), key=key))


class GameDetail(PlayRoute):
    writing = Work.LOCKING

    @documented("get_game", "Read a game")
    def get(self, request: Request, game_id: str) -> HttpResponse:
        table, self.context = self.context.table_to_read()
        return self.show(table)

    @documented(
        "update_game",
        "Change the terms or options",
        *reference.HOSTING,
        Why.NOT_ALLOWED,
        PLAN_NOT_ALLOWED,
        body=inputs.TableSetup,
    )
    def patch(self, request: Request, game_id: str) -> HttpResponse:
        """For the host or the organiser, in the lobby. Whatever is left out stays. A real change raises
        `terms.revision`, and the others must agree again.

        To edit one penalty, send all four as you read them. Those that are unchanged keep their translations.
        """
        table, wanted = self.context.table_for(c.ChangeSetup), self.body(inputs.TableSetup)
        if fixed := next((name for name in inputs.TableSetup.ON_OPENING if name in wanted), None):
            raise invalid(fixed, _("This is set when a table is opened, and cannot be changed."))
        return self.show(lobby.rearrange(table, caller(request), SetupChanges(**wanted)))

    @documented("call_off", "Call a lobby off", *reference.HOSTING)
    def delete(self, request: Request, game_id: str) -> HttpResponse:
        """For the host or the organiser. The game is aborted, with the reason `abandoned`."""
        self.context.table()
        return self.submit_move(c.CallOff())


class Invitation(GameRoute):
    reading_rate = rates.INVITATION_CALLS

    @documented("get_invitation", "Read the game behind a code", Why.NOT_FOUND)
    def get(self, request: Request, code: str) -> HttpResponse:
        """An old game's code leads to its newest rematch, which is how a spectator finds that.

        At an organiser's tables, the code leads to the next table only while someone from the old game sits there.
        """
        table = snapshots.load(self.game_behind(code))
        return Response(game_view(table, replace(self.context.viewer, code=table.code)))


class JoinByCode(GameRoute):
    @documented("join_by_code", "Join with a code", *_JOINING, body=inputs.Invitation)
    def post(self, request: Request) -> HttpResponse:
        """Seats you in the lobby. Then `agree` to its terms.

        An old game's code leads to its newest rematch, as in `GET /invitations/{code}`. A quick table that takes no
        more newcomers answers `wrong_phase`, with the case `starting`.
        """

        def build(key: Key | None) -> Command:
            return lobby.joining(self.game_behind(self.body(inputs.Invitation)["code"]), caller(request), key)

        return self.submit_once(build)


class Join(GameRoute):
    @documented("join_game", "Join a public game", *_JOINING)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """Joining a game that you sit in changes nothing."""

        def build(key: Key | None) -> Command:
            table = self.context.table()
            self.body()
            return lobby.joining(table.id, caller(request), key, invited=access.knows_code(table, self.context.viewer))

        return self.submit_once(build)


class Bots(GameRoute):
    @documented("add_bot", "Add a bot", *reference.HOSTING, Why.NOT_ALLOWED, Why.TABLE_FULL, body=inputs.NewBot)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """For the host or the organiser, in the lobby."""

        def build(key: Key | None) -> Command:
            self.context.table_for(c.AddBot)
            return self.context.command(c.AddBot(**self.body(inputs.NewBot)), key)

        return self.submit_once(build)


class Bot(GameRoute):
    @documented("remove_bot", "Remove a bot", *reference.HOSTING)
    def delete(self, request: Request, game_id: str, seat: int) -> HttpResponse:
        """For the host or the organiser, in the lobby."""
        self.context.table()
        return self.submit_move(c.RemoveBot(seat))


class SeatedPlayer(GameRoute):
    @documented("remove_player", "Remove a player", *reference.HOSTING, Why.NOT_ALLOWED, parameters=[inputs.Removal])
    def delete(self, request: Request, game_id: str, player_id: str) -> HttpResponse:
        """For the host or the organiser, in the lobby."""
        self.context.table_for(c.RemovePlayer)
        return self.submit_move(c.RemovePlayer(player_id, **self.query(inputs.Removal)))


class TakeOver(GameRoute):
    @documented("take_over", "Become the host of a lobby", *reference.ANY_MOVE, Why.HOST_IS_HERE, Why.NOT_ALLOWED)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """For a seated player, once the host has not acted in the lobby, read it or followed it for five minutes.
        `you.may_take_over` says when that is so.
        """

        def build(key: Key | None) -> Command:
            self.context.table_for(c.Agree)
            self.body()
            return self.context.command(c.TakeOver(self.context.player_id), key)

        return self.submit_once(build)


class Rematch(GameRoute):
    writing = Work.LOCKING

    @documented("rematch", "Play again", *reference.ANY_MOVE, *_JOINING, PLAN_NOT_ALLOWED)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """For those who sat in a game that is over, and its organiser. All callers are seated in one new lobby, which
        has the same options, bots, organiser, name and reference. The answer is that new game, with its own id, code,
        seats and `seq`. A tournament's table has no rematch.

        The first player to call is the host. Calling counts as agreeing while the terms are unchanged. The new game
        takes the plan as it is now, and if that has changed, everyone must `agree` anew.

        An organiser who had no seat gets the new game, and no seat. If there is none yet, it opens with no host and no
        bots, and with the default plan if the terms are no longer allowed. If only new players sit at an organiser's
        next table, a rematch is refused with the case `new_players`.
        """

        def perform(key: Key | None) -> GameSnapshot:
            table, player_id = self.context.table(), self.context.player_id
            if table.state.is_organiser(player_id) and table.state.seat_of(player_id) is None:
                self.body()
                return rematches.for_the_organiser(table, caller(request), key)
            seat_for(table.state, player_id, c.LinkRematch)
            self.body()
            return rematches.for_a_player(table, caller(request), key)

        return self.once(perform)
