"""Gets a request to its view in its caller's turn, and keeps account of the moves that wait or are turned away."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from typing import Any

import structlog
from corsheaders.middleware import CorsMiddleware
from django.conf import settings
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from vatra_service.api import locale_middleware, observing, problems
from vatra_service.api.handoff import ARRIVED_AT, CALLER, ITS_CALLER, QUEUED_ALONE, Waiting
from vatra_service.api.parsing import Utf8Request
from vatra_service.common import clock, languages
from vatra_service.common.rates import address_in
from vatra_service.server import open_files, routing
from vatra_service.server.availability import availability
from vatra_service.server.lanes import Busy, Overdue
from vatra_service.server.queues import Priority
from vatra_service.server.routing import Placement

Answer = HttpResponse | StreamingHttpResponse
Environ = dict[str, Any]
Handler = Callable[[Environ, Placement], Answer]

_BUSY = _("The server is too busy. Nothing was changed; try again.")
_OVERDUE = _("The database is not answering. Try again, with the same Idempotency-Key.")
_FULL = _("This server has no room for another stream or waiting poll. Try again in a moment.")
_MOST_KNOWN_TOKENS = 50_000
_MOST_KEPT_SLAMS = 2000
_ATTEMPTS_AT_A_SLAM = 20

log = structlog.get_logger(observing.__name__)


class Admission:
    def __init__(self, django: Handler) -> None:
        self._django = django
        self._players: dict[int, str] = {}  # by the hash of a header that has worked here, longest unused first
        self._racing: set[asyncio.Task[None]] = set()

    def caller_of(self, environ: Environ) -> str:
        """Only decides whose turn it is. A token that is not known to be good shares its address's."""
        return self._players.get(hash(environ.get("HTTP_AUTHORIZATION"))) or address_in(environ)

    async def answer(self, environ: Environ, placement: Placement, handler: Handler | None = None) -> Answer:
        """`handler` runs in the lane, for a request that came over a socket and needs no view."""
        lane, priority, most, handler = (
            placement.lane,
            placement.priority,
            placement.most_waiting,
            handler or self._django,
        )
        ahead = lane.waiting_of(priority, self.caller_of(environ))
        environ[QUEUED_ALONE] = environ.get(QUEUED_ALONE, True) and not ahead
        if placement.subject == ITS_CALLER:
            placement = placement._replace(subject=self._players.get(hash(environ.get("HTTP_AUTHORIZATION")), ""))
        if settings.THROTTLE and ahead >= most:
            crowding = _("You have %(most)s requests waiting. Wait for their answers.")
            return _own_answer(environ, problems.THROTTLED(crowding, {"most": most}))
        try:
            if priority is Priority.RACE:
                return await self._race(environ, placement, handler)
            if priority is not Priority.MOVES:
                return await self._attempt(environ, placement, handler)
            with availability.holding(placement.subject, environ[ARRIVED_AT]):
                return await self._attempt(environ, placement, handler)
        except Busy as busy:
            observing.SHED.add(lane.name)
            _note_refusal(environ, placement, by_fault=False)
            return _own_answer(environ, problems.UNAVAILABLE(_OVERDUE if isinstance(busy, Overdue) else _BUSY))

    async def _attempt(self, environ: Environ, placement: Placement, handler: Handler) -> Answer:
        lane, priority, caller = placement.lane, placement.priority, self.caller_of(environ)
        response = await lane.run(handler, environ, placement, priority=priority, caller=caller, unclaimed=_end)
        if isinstance(response, Waiting) and response.holds_a_file and not open_files.has_room_for_a_stream():
            lane.run_later(response.on_end)
            return _no_room(environ, placement)
        if response.status_code >= 500:
            _note_refusal(environ, placement, by_fault=True)
        elif header := environ.get("HTTP_AUTHORIZATION"):
            self._learn(hash(header), environ.get(CALLER))
        return response

    async def _race(self, environ: Environ, placement: Placement, handler: Handler) -> Answer:
        """A Fire or a slam that has reached the process is kept until it is judged, whatever its client is told."""
        first_answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        body = environ["wsgi.input"].getvalue()

        async def keep_trying() -> None:
            with availability.holding(placement.subject, environ[ARRIVED_AT]):
                for _try in range(_ATTEMPTS_AT_A_SLAM):
                    response = await self._attempt(environ | {"wsgi.input": BytesIO(body)}, placement, handler)
                    if not first_answer.done():
                        first_answer.set_result(response)
                    if response.status_code != 503 or len(self._racing) > _MOST_KEPT_SLAMS:
                        return
                    await availability.next_good_pulse()

        self._racing.add(task := asyncio.create_task(keep_trying()))
        task.add_done_callback(self._racing.discard)
        try:
            async with asyncio.timeout(placement.lane.finish_within):
                return await first_answer
        except TimeoutError:
            raise Overdue from None

    def _learn(self, token: int, player: str | None) -> None:
        self._players.pop(token, None)
        if player:
            self._players[token] = player
        if len(self._players) > _MOST_KNOWN_TOKENS:
            del self._players[next(iter(self._players))]


def _note_refusal(environ: Environ, placement: Placement, by_fault: bool) -> None:
    """A move's is an outage. So is a player's read of their game, as they may hear of nothing without it."""
    subject, arrived_at = placement.subject, environ[ARRIVED_AT]
    if placement.is_a_move:
        availability.become_unready()
        if subject:
            availability.turn_away(subject, arrived_at, by_fault)
    elif subject and placement.lane is routing.reads and environ[QUEUED_ALONE] and "HTTP_AUTHORIZATION" in environ:
        availability.turn_away(subject, arrived_at, by_fault=True)


def _no_room(environ: Environ, placement: Placement) -> HttpResponse:
    observing.SHED.add("streams")
    _warn_of_open_files(minute=clock.now_ms() // 60_000)
    _note_refusal(environ, placement, by_fault=False)
    response = _own_answer(environ, problems.UNAVAILABLE(_FULL, retry_after=5))
    response["Connection"] = "close"
    return response


@lru_cache(maxsize=1)
def _warn_of_open_files(minute: int) -> None:
    log.warning("too_many_open_files", limit=open_files.raise_the_limit())


def _own_answer(environ: Environ, problem: problems.Problem) -> HttpResponse:
    """With the headers that Django's middleware would have given it."""
    with translation.override(language := languages.accepted(environ)):
        response = problem.response()
    locale_middleware.set_language_headers(response, language)
    response["X-Request-ID"] = request_id = observing.request_id(environ)
    response["Cache-Control"] = "no-store"
    if settings.CORS_ORIGINS:
        CorsMiddleware(lambda _: response)(Utf8Request(dict(environ)))
    if response.status_code == 503:
        log.info("request_shed", request_id=request_id)
    return response


def _end(response: Answer) -> None:
    if isinstance(response, Waiting):
        response.on_end()
