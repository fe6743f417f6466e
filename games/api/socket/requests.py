"""What each request on a socket does. It refuses in the order that its REST route does."""

import re
from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.api import inputs
from games.api.context import RequestContext
from games.api.idempotency import Outcome
from games.api.moves import MOVES
from games.api.socket.messages import MINE, SocketFollow, SocketMove, SocketReply
from games.api.submissions import Submission
from games.live import following, own_games, subscriptions
from games.live.followers import Follower
from games.live.subscriptions import Subscription
from games.selectors import codes
from games.selectors.access import may_see
from players import problems, rates
from players.api.authentication import authenticate_token
from players.models import AccessPolicy, Scope
from vatra_service.api.converters import AnyCaseUuid
from vatra_service.api.handoff import Work
from vatra_service.api.problems import invalid
from vatra_service.api.validating import checked_key

_GAME_ID = re.compile(AnyCaseUuid.regex)


class Admitted(NamedTuple):
    """A yes to `hello` or `follow`."""

    context: RequestContext
    follower: Follower
    subscription: Subscription | None
    release: Callable[[], None] | None  # its stream slot, if it took one


# These read the database, and so run on a pool's thread.


def authenticate(context: RequestContext, token: str | None) -> RequestContext:
    if token is None:
        return context
    bearer = authenticate_token(token, context.address)
    bearer.require_scope(Scope.READ, Scope.PLAY)
    return context._replace(bearer=bearer, viewer=context.viewer.signed_in_as(bearer))


def hello(context: RequestContext) -> Admitted:
    _require_a_reader(context)
    follower = context.follower()
    return Admitted(context, follower, None, following.acquire_stream_slot(follower))


def follow(request: SocketFollow, needs_a_slot: bool, context: RequestContext) -> Admitted:
    _require_a_reader(context)
    if request.game.lower() == MINE:
        if context.bearer is None or context.bearer.shut_out:
            raise problems.members_only() if context.bearer else problems.sign_in_first()
        if request.after is not None:
            raise invalid("after", _("This goes with a game's id, not with mine."))
        subscription = own_games.subscribe(follower := context.follower())
        rates.CALLS_BY_PLAYER.charge(context.player_id, len(subscription.first))
    else:
        viewer = replace(context.viewer, code=request.code and codes.read_code(request.code))
        there = context._replace(viewer=viewer, game_id=_required_game_id(request.game))
        follower, after = there.follower(), request.after and min(request.after, inputs.LARGEST_SEQ)
        subscription = subscriptions.to_a_game(there.table_to_read(), follower, after)
    return Admitted(context, follower, subscription, following.acquire_stream_slot(follower) if needs_a_slot else None)


def recover(submission: Submission, failure: Exception, context: RequestContext) -> Outcome:
    """`context` has the caller's rights as they are now, which may be fewer than at `hello`."""
    return submission._replace(context=context._replace(game_id=submission.context.game_id)).recover(failure)


def _require_a_reader(context: RequestContext) -> None:
    if context.bearer is None and AccessPolicy.current().login_required:
        raise problems.sign_in_first()
    count(context)


# These run on the event loop.


def submission(request: SocketMove, context: RequestContext) -> Submission:
    route, body = MOVES[request.move], request.body or {}
    if route.work is not Work.RACE or context.bearer is None:
        count(context)
    if context.bearer is None:
        raise problems.sign_in_first()
    context.bearer.require_scope(Scope.PLAY)
    if context.bearer.shut_out and route.in_the_lobby:
        raise problems.members_only()
    there = context._replace(game_id=_required_game_id(request.game), token_checked_earlier=True)
    key = there.key(checked_key(request.key, "key"), f"/api/v1/games/{there.game_id}/{route.path}", body)
    return route.submission(there, body, key)


def reply_to(request: SocketMove, outcome: Outcome, context: RequestContext) -> SocketReply:
    reply = SocketReply(request.id, 200)
    reply = replace(reply, seq=outcome.table.state.seq) if may_see(outcome.table, context.viewer) else reply
    return replace(reply, replayed=True) if outcome.replayed else reply


def count(context: RequestContext) -> None:
    rates.count_call(context.viewer.player_id, context.address)


def game_id_in(text: str) -> str:
    return text.lower() if _GAME_ID.fullmatch(text) else ""


def _required_game_id(text: str) -> str:
    if not (game_id := game_id_in(text)):
        raise invalid("game", _("Give the game's id."))
    return game_id
