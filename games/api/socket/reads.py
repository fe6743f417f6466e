"""`hello` and `follow`, which read the database on a pool's thread. They refuse in the order that a stream does."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.api import inputs
from games.api.context import RequestContext
from games.api.socket.messages import MINE, SocketFollow, required_game_id
from games.live import following, own_games, subscriptions
from games.live.followers import Follower
from games.live.subscriptions import Subscription
from games.selectors import codes
from players import problems, rates
from players.models import AccessPolicy
from vatra_service.api.problems import invalid


class Admitted(NamedTuple):
    """A yes to `hello` or `follow`."""

    follower: Follower
    subscription: Subscription | None
    release: Callable[[], None] | None  # its stream slot, if it took one


def hello(context: RequestContext) -> Admitted:
    _require_a_reader(context)
    follower = context.follower()
    return Admitted(follower, None, following.acquire_stream_slot(follower))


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
        there = context._replace(viewer=viewer, game_id=required_game_id(request.game))
        table, there = there.table_to_read()
        follower, after = there.follower(), request.after and min(request.after, inputs.LARGEST_SEQ)
        subscription = subscriptions.to_a_game(table, follower, after)
    return Admitted(follower, subscription, following.acquire_stream_slot(follower) if needs_a_slot else None)


def _require_a_reader(context: RequestContext) -> None:
    if context.bearer is None and AccessPolicy.current().login_required:
        raise problems.sign_in_first()
    context.count_call()
