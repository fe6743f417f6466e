"""Every request, by HTTP or on a socket, passes through `admit`.

It limits what may be waiting, and keeps account of the moves that are unanswered or were turned away,
which the heartbeat then stores.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

import structlog
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from vatra_service.api import observing, problems
from vatra_service.api.handoff import Work
from vatra_service.common.queues import Busy, Overdue
from vatra_service.server.availability import availability
from vatra_service.server.threads import LIMITS

Response = TypeVar("Response")

# How many of one caller's requests may wait in a process.
MOST_WAITING_MOVES = 64
MOST_WAITING_REQUESTS = 1000  # a hall of phones behind one router is one caller, until they have signed in
# How many moves may wait in a process in all. They wait mostly for the event loop, where no queue's bound applies.
ROOM_FOR_MOVES = 200
ROOM_FOR_A_FIRST_MOVE = 1000  # of a caller with no other waiting, so that a few callers cannot shut the others out
_MOST_KNOWN_TOKENS = 50_000
_MOST_KEPT_SLAMS = 2000
_ATTEMPTS_AT_A_SLAM = 20

log = structlog.get_logger(observing.__name__)

_players: dict[int, str] = {}  # by the hash of an Authorization header that has worked here, longest unused first
_unanswered: Counter[tuple[Work, str]] = Counter()
_unanswered_by_work: Counter[Work] = Counter()
_races: set[asyncio.Task[None]] = set()


class IncomingRequest(NamedTuple):
    work: Work
    caller: str  # a player's id, or an address. Callers take turns
    arrived_at: int
    subject: str = ""  # the game, or the player, that has an outage if the server fails this request


async def admit(
    request: IncomingRequest, attempt: Callable[[], Awaitable[Response]], status_of: Callable[[Response], int]
) -> Response:
    """Answers the request by calling `attempt`, or raises a 429 or a 503 as a `Problem`."""
    most = MOST_WAITING_MOVES if request.work is Work.MOVE else MOST_WAITING_REQUESTS
    account = (request.work, request.caller)
    if settings.THROTTLE and _unanswered[account] >= most:
        raise too_many_waiting(most)
    _unanswered[account] += 1
    _unanswered_by_work[request.work] += 1
    try:
        if request.work is Work.RACE:
            return await _keep_until_judged(request, attempt, status_of)
        if request.work is Work.MOVE:
            room = ROOM_FOR_A_FIRST_MOVE if caller_has_no_other(request) else ROOM_FOR_MOVES
            if _unanswered_by_work[Work.MOVE] > room:
                raise Busy
            with availability.holding(request.subject, request.arrived_at):
                return await _attempt(request, attempt, status_of)
        return await _attempt(request, attempt, status_of)
    except Busy as busy:
        observing.SHED.add(LIMITS[request.work].lane)
        log.info("request_shed")
        note_failure(request, by_fault=False)
        raise problems.busy(busy) from None
    finally:
        _unanswered_by_work[request.work] -= 1
        _unanswered[account] -= 1
        if not _unanswered[account]:
            del _unanswered[account]


def caller_has_no_other(request: IncomingRequest) -> bool:
    return _unanswered[request.work, request.caller] <= 1


def too_many_waiting(most: int) -> problems.Problem:
    return problems.THROTTLED(_("You have %(most)s requests waiting. Wait for their answers."), {"most": most})


def note_failure(request: IncomingRequest, by_fault: bool) -> None:
    """Records an outage, so that the player is not penalised for a move or a Fire that the server kept from them."""
    if request.work.is_a_move:
        availability.become_unready()
    if request.subject:
        # Only an ordinary move that was shed counts as overload, which excuses no missing slam.
        availability.turn_away(request.subject, request.arrived_at, by_fault or request.work is not Work.MOVE)


def known_player(authorization: str | None) -> str:
    """Whose token this was when it last worked here. Used only to take turns and to record outages."""
    return _players.get(hash(authorization), "")


def note_player(authorization: str, player_id: str | None) -> None:
    _players.pop(hash(authorization), None)
    if player_id:
        _players[hash(authorization)] = player_id
    if len(_players) > _MOST_KNOWN_TOKENS:
        del _players[next(iter(_players))]


async def _attempt(
    request: IncomingRequest, attempt: Callable[[], Awaitable[Response]], status_of: Callable[[Response], int]
) -> Response:
    response = await attempt()
    if status_of(response) >= 500:
        note_failure(request, by_fault=True)
    return response


async def _keep_until_judged(
    request: IncomingRequest, attempt: Callable[[], Awaitable[Response]], status_of: Callable[[Response], int]
) -> Response:
    """A Fire or a slam that has reached this process is tried again after a 503, whatever its client does next."""
    first: asyncio.Future[Response] = asyncio.get_running_loop().create_future()

    async def keep_trying() -> None:
        with availability.holding(request.subject, request.arrived_at):
            for _try in range(_ATTEMPTS_AT_A_SLAM):
                try:
                    response = await _attempt(request, attempt, status_of)
                except Busy as busy:
                    if not first.done():
                        first.set_exception(busy)
                else:
                    if not first.done():
                        first.set_result(response)
                    if status_of(response) != 503:
                        return
                if len(_races) > _MOST_KEPT_SLAMS:
                    return
                await availability.next_good_heartbeat()

    _races.add(task := asyncio.create_task(keep_trying()))
    task.add_done_callback(_races.discard)
    try:
        async with asyncio.timeout(LIMITS[Work.RACE].finish_within):
            return await first
    except TimeoutError:
        raise Overdue from None
