"""Each request's work, which runs in a lane and refuses in the order that its route does."""

import re
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import NamedTuple

import msgspec
import structlog
from django.http import HttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.api import inputs
from games.api.problems import as_problem
from games.api.race import is_the_racers_fault
from games.api.socket.messages import MINE, SocketFollow, SocketMove
from games.api.visits import Visit
from games.live import following, own_games, subscriptions
from games.live.followers import Follower
from games.live.subscriptions import Subscription
from games.rules import commands as c
from games.selectors import codes
from games.selectors.access import Viewer, may_see
from players import problems, rates
from players.api.authentication import recognise
from players.models import AccessPolicy, Scope
from vatra_service.api import observing
from vatra_service.api.converters import AnyCaseUuid
from vatra_service.api.errors import answer_with_problem
from vatra_service.api.handoff import Waiting, Work
from vatra_service.api.inputs import Body
from vatra_service.api.problems import invalid
from vatra_service.api.validating import checked_key
from vatra_service.common.languages import ENGLISH
from vatra_service.common.rates import address_in
from vatra_service.server.admission import Environ, Handler


class Route(NamedTuple):
    path: str
    move: type[c.Move]
    form: type[Body] = Body
    work: Work = Work.MOVE


MOVES = {
    "agree": Route("agree", c.Agree, inputs.Consent),
    "start": Route("start", c.Start),
    "pass": Route("pass", c.PassCard, inputs.CardToPass),
    "accept": Route("accept", c.Accept),
    "refuse": Route("refuse", c.Refuse),
    "fire": Route("fire", c.CallFire, work=Work.RACE),
    "slam": Route("slam", c.SlamTable, inputs.Slam, Work.RACE),
    "resume": Route("resume", c.Resume),
    "name": Route("punishment/name", c.NameCard, inputs.CardToName),
    "reveal": Route("punishment/reveal", c.Reveal, inputs.Reveal),
    "settle": Route("punishment/settle", c.Settle, inputs.Settlement),
    "leave": Route("leave", c.Leave),
}
ROUTES = [("SOCKET", f"/api/v1/socket/{name}") for name in ("hello", "follow", "unfollow", "other", *MOVES)]

_GAME_ID = re.compile(AnyCaseUuid.regex)


class Admitted(Waiting):
    """A yes to `hello` or `follow`. `on_end` frees its place among the caller's streams, if it took one."""

    holds_a_file = False

    def __init__(self, follower: Follower, subscription: Subscription | None, needs_a_place: bool) -> None:
        super().__init__(
            b"", "application/json", following.acquire_stream_slot(follower) if needs_a_place else lambda: None
        )
        self.follower, self.subscription = follower, subscription


def handler(name: str, stranger: Viewer, token: str | None, work: Callable[[Visit], HttpResponse]) -> Handler:
    """Does for `work` what middleware and authentication do for a view."""

    def answer(environ: Environ) -> HttpResponse:
        try:
            if token is None:
                return work(Visit(None, stranger, environ))
            bearer = recognise(token, environ)
            bearer.require_scope(Scope.READ, Scope.PLAY)
            return work(Visit(bearer, stranger.signed_in_as(bearer), environ))
        except Exception as error:
            return answer_with_problem(as_problem(error))

    def handle(environ: Environ, _placement: object) -> HttpResponse:
        began = time.perf_counter()
        structlog.contextvars.clear_contextvars()
        structlog.contextvars.bind_contextvars(request_id=observing.request_id(environ))
        with nullcontext() if stranger.language == ENGLISH else translation.override(stranger.language):
            response = answer(environ)
        observing.record("SOCKET", f"/api/v1/socket/{name}", response.status_code, began)
        return response

    return handle


def hello(visit: Visit) -> HttpResponse:
    _require_a_reader(visit)
    _count(visit)
    return Admitted(visit.follower(), None, needs_a_place=True)


def follow(request: SocketFollow, needs_a_place: bool, visit: Visit) -> HttpResponse:
    _require_a_reader(visit)
    _count(visit)
    if request.game.lower() == MINE:
        if visit.bearer is None or visit.bearer.shut_out:
            raise problems.members_only() if visit.bearer else problems.sign_in_first()
        if request.after is not None:
            raise invalid("after", _("This goes with a game's id, not with mine."))
        subscription = own_games.subscribe(follower := visit.follower())
        rates.CALLS_BY_PLAYER.charge(visit.player_id, len(subscription.first))
        return Admitted(follower, subscription, needs_a_place)
    viewer = replace(visit.viewer, code=request.code and codes.read_code(request.code))
    visit = _at(request.game, visit)._replace(viewer=viewer)
    follower, after = visit.follower(), request.after and min(request.after, inputs.LARGEST_SEQ)
    return Admitted(follower, subscriptions.to_a_game(visit.table_to_read(), follower, after), needs_a_place)


def move(request: SocketMove, visit: Visit) -> HttpResponse:
    route, body = MOVES[request.move], request.body or {}
    if visit.bearer is None:
        _count(visit)
        raise problems.sign_in_first()
    if route.work is not Work.RACE:
        _count(visit)
    try:
        visit.bearer.require_scope(Scope.PLAY)
        if visit.bearer.shut_out and route.move in (c.Agree, c.Start):
            raise problems.members_only()
        there = _at(request.game, visit)
        key = there.key(checked_key(request.key, "key"), f"/api/v1/games/{there.game_id}/{route.path}", body)
        table, replayed = there.once(key, lambda key: there.make(route.move, route.form, body, key))
    except Exception as error:
        if route.work is Work.RACE and is_the_racers_fault(error):
            _count(visit)
        raise
    done = {"seq": table.state.seq} if may_see(table, visit.viewer) else {}
    return HttpResponse(msgspec.json.encode(done | {"replayed": True} if replayed else done), "application/json")


def unfollow(visit: Visit) -> HttpResponse:
    _count(visit)
    return HttpResponse()


def refuse(problem: Exception, visit: Visit) -> HttpResponse:
    _count(visit)
    raise problem


def _count(visit: Visit) -> None:
    if visit.bearer:
        rates.CALLS_BY_PLAYER.take(visit.player_id)
    else:
        rates.CALLS_BY_ADDRESS.take(address_in(visit.environ))


def game_id_in(text: str) -> str:
    return text.lower() if _GAME_ID.fullmatch(text) else ""


def _at(game: str, visit: Visit) -> Visit:
    if not (game_id := game_id_in(game)):
        raise invalid("game", _("Give the game's id."))
    structlog.contextvars.bind_contextvars(game_id=game_id)
    return visit._replace(game_id=game_id)


def _require_a_reader(visit: Visit) -> None:
    if visit.bearer is None and AccessPolicy.current().login_required:
        raise problems.sign_in_first()
