"""Gets one HTTP request to Django's synchronous handler, usually on a pool's thread, and its response back."""

from functools import lru_cache, partial
from io import BytesIO
from operator import attrgetter
from typing import Any, cast

import structlog
from corsheaders.middleware import CorsMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from vatra_service.api import locale_middleware, observing, problems
from vatra_service.api.handoff import ARRIVED_AT, CALLER, ITS_CALLER, Submitted, Waiting, Work
from vatra_service.common import clock, languages
from vatra_service.common.queues import Busy
from vatra_service.common.rates import address_in
from vatra_service.server import admission, open_files, pools
from vatra_service.server.admission import IncomingRequest
from vatra_service.server.routing import Route
from vatra_service.server.threads import result_of

AnyResponse = HttpResponse | StreamingHttpResponse
Environ = dict[str, Any]

_FULL = _("This server has no room for another stream or waiting poll. Try again in a moment.")

log = structlog.get_logger(observing.__name__)


class Bridge:
    def __init__(self, django: WSGIHandler) -> None:
        self._django = django

    async def answer(self, environ: Environ, route: Route) -> AnyResponse:
        structlog.contextvars.bind_contextvars(request_id=observing.request_id(environ))
        request = _incoming(environ, route)
        try:
            response: AnyResponse = await admission.admit(
                request, partial(self._attempt, environ, route, request), attrgetter("status_code")
            )
        except problems.Problem as problem:
            return self._own_response(environ, problem)
        if isinstance(response, Waiting) and not open_files.has_room_for_a_stream():
            response.on_end()
            return self._no_room(environ, request)
        return response

    async def _attempt(self, environ: Environ, route: Route, request: IncomingRequest) -> AnyResponse:
        work, caller = request.work, request.caller
        environ = environ | {"wsgi.input": BytesIO(environ["wsgi.input"].getvalue())}  # a slam may be tried again
        # A caller's further moves go to the pool, where a flood has to take turns with the others.
        if work.is_a_move and admission.caller_has_no_other(request) and route.view.runs_without_blocking(environ):
            response = self._call_django(environ, work)
        else:
            pool = pools.pool_for(work)
            job = pool.submit(work, self._call_django, environ, work, caller=caller)
            response = await result_of(job, work, unclaimed=_release, queue_is_moving=partial(pool.is_moving, work))
        if response.status_code < 500 and (authorization := environ.get("HTTP_AUTHORIZATION")):
            admission.note_player(authorization, environ.get(CALLER))
        if isinstance(response, Submitted):
            try:
                response.succeed(await result_of(response.future, work))
            except Busy:
                raise
            except Exception as failure:
                await pools.run(work, response.fail, failure, caller=caller)
        return response

    def _call_django(self, environ: Environ, work: Work) -> AnyResponse:
        if work not in (Work.SLOW, Work.SIGN_IN, Work.PAGE):
            # Skips the signals around a request. They only tend the database connection, which the pool does.
            return cast(AnyResponse, self._django.get_response(self._django.request_class(environ)))
        response = self._django(environ, lambda *_: None)  # type: ignore[arg-type]
        if not response.streaming:
            response.close()
        return cast(AnyResponse, response)

    def _no_room(self, environ: Environ, request: IncomingRequest) -> HttpResponse:
        observing.SHED.add("streams")
        log.info("request_shed")
        _warn_of_open_files(minute=clock.now_ms() // 60_000)
        admission.note_failure(request, by_fault=False)
        response = self._own_response(environ, problems.UNAVAILABLE(_FULL, retry_after=5))
        response["Connection"] = "close"
        return response

    def _own_response(self, environ: Environ, problem: problems.Problem) -> HttpResponse:
        """With the headers that Django's middleware would have given it."""
        with translation.override(language := languages.accepted(environ)):
            response = problem.response()
        locale_middleware.set_language_headers(response, language)
        response["X-Request-ID"] = observing.request_id(environ)
        response["Cache-Control"] = "no-store"
        if settings.CORS_ORIGINS:
            CorsMiddleware(lambda _: response)(self._django.request_class(dict(environ)))
        return response


def _incoming(environ: Environ, route: Route) -> IncomingRequest:
    work, subject, authorization = route.work, route.subject, environ.get("HTTP_AUTHORIZATION")
    player_id = admission.known_player(authorization)
    caller = player_id or address_in(environ)
    subject, arrived_at = player_id if subject == ITS_CALLER else subject, environ[ARRIVED_AT]
    if work.is_a_move:
        return IncomingRequest(work, caller, arrived_at, subject)
    if pools.pool_for(work).waiting_of(work, caller):  # a wait behind one's own reads is not the server's doing
        del environ[ARRIVED_AT]
        return IncomingRequest(work, caller, arrived_at)
    # A player whose read fails may miss a Fire, so that is an outage too.
    return IncomingRequest(work, caller, arrived_at, subject if work is Work.READ and authorization else "")


def _release(response: AnyResponse) -> None:
    if isinstance(response, Waiting):
        response.on_end()


@lru_cache(maxsize=1)
def _warn_of_open_files(minute: int) -> None:
    log.warning("too_many_open_files", limit=open_files.raise_the_limit())
