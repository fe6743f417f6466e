"""What is said on the socket. The reference is made from these."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from django.utils.translation import gettext_lazy as _

from games.api.moves import MOVES
from games.selectors.updates import Update
from vatra_service.api import problems
from vatra_service.api.converters import AnyCaseUuid
from vatra_service.api.parsing import MAX_BODY_BYTES, MAX_NESTING, read_json, too_large
from vatra_service.api.problems import Problem, ProblemDetails
from vatra_service.api.shapes import Shape

MINE = "mine"
EMOTE = "emote"  # is sent as a move, but is no command for the engine
MOVE_NAMES = (*MOVES, EMOTE)
_GAME_ID = re.compile(AnyCaseUuid.regex)

Id = str | int | float
if TYPE_CHECKING:
    MoveName = str
else:
    MoveName = Literal[MOVE_NAMES]


class _Request(Shape, frozen=True, tag_field="op", forbid_unknown_fields=True):
    id: Id


class SocketHello(_Request, frozen=True, tag="hello"):
    """Send this first, within 10 s. You need not wait for its reply. Without a token you are a spectator.

    `language` replaces the handshake's Accept-Language, which a browser cannot set. `keep_alive` asks for a reply with
    a null `id` and the status 204 about every 15 s for each followed game, as a browser cannot see pings.
    """

    token: str | None = None
    language: str | None = None
    keep_alive: bool = False


class SocketFollow(_Request, frozen=True, tag="follow"):
    """Starts the updates of `game`, as `GET /games/{id}/stream` does. Following a game again replaces the earlier
    request.

    `game` can also be `mine`, which follows all your games as `GET /me/stream` does, and takes no `after`.
    """

    game: str
    after: Annotated[int, msgspec.Meta(ge=0)] | None = None
    code: str | None = None


class SocketUnfollow(_Request, frozen=True, tag="unfollow"):
    """Stops the updates of `game`."""

    game: str


class SocketMove(_Request, frozen=True, tag="move"):
    """Makes a move, as its route does. The new view comes as an update, so follow the game too.

    `body` is the route's body, and `key` is its `Idempotency-Key`. The socket and the route share keys, so you can
    repeat an unanswered move on either.
    """

    game: str
    move: MoveName
    body: dict[str, Any] | None = None
    key: str | None = None


class SocketReply(Shape, frozen=True, omit_defaults=True):
    """The answer to one request. `id` is null if the request had none that could be read.

    Status 200 means that it is done and stored. A move's reply then has the game's `seq`, unless the move is an emote
    or you may no longer see the game. `replayed`: the move's `key` had succeeded before. A refusal has `problem`, and
    may have `retry_after`, in seconds.
    """

    id: Id | None
    status: int
    seq: int | msgspec.UnsetType = msgspec.UNSET
    replayed: bool | msgspec.UnsetType = msgspec.UNSET
    problem: ProblemDetails | msgspec.UnsetType = msgspec.UNSET
    retry_after: int | msgspec.UnsetType = msgspec.UNSET


class SocketUpdate(Shape, frozen=True):
    update: Update


class SocketUnfollowed(Shape, frozen=True):
    """You may no longer see a game that you followed."""

    unfollowed: str
    problem: ProblemDetails


Request = SocketHello | SocketFollow | SocketUnfollow | SocketMove
FromTheServer = SocketReply | SocketUpdate | SocketUnfollowed


class Unreadable(Shape, frozen=True):
    id: Id | None
    problem: Problem


def read(frame: str | bytes) -> Request | Unreadable:
    try:
        if isinstance(frame, bytes):
            raise problems.MALFORMED(_("Send each request as one JSON object, in a text frame."))
        if len(frame.encode()) > MAX_BODY_BYTES:
            return Unreadable(_id_of(frame), too_large())
        request: Request = msgspec.convert(read_json(frame, MAX_NESTING + 1), Request)  # a body lies one level down
    except Problem as problem:
        return Unreadable(_id_of(frame), problem)
    except msgspec.ValidationError as error:
        return Unreadable(_id_of(frame), _invalid(error))
    return request


def _invalid(error: msgspec.ValidationError) -> Problem:
    reason, _at, path = str(error).partition(" - at `$.")
    field = path.rstrip("`") or "request"
    if field == "move":
        return problems.invalid(field, _("Choose one of: %(choices)s."), {"choices": [*MOVE_NAMES]})
    return problems.invalid(field, _("The request does not fit the reference: %(reason)s."), {"reason": reason})


class _Identified(Shape, frozen=True):
    id: Id


def _id_of(frame: str | bytes) -> Id | None:
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        return msgspec.json.decode(frame, type=_Identified).id
    return None


def game_id_in(text: str) -> str:
    return text.lower() if _GAME_ID.fullmatch(text) else ""


def required_game_id(text: str) -> str:
    if not (game_id := game_id_in(text)):
        raise problems.invalid("game", _("Give the game's id."))
    return game_id
