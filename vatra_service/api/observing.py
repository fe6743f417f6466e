"""An id, a log line and a count for every request."""

import os
import re
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import structlog
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLResolver, get_resolver

from vatra_service.api.handoff import Submitted
from vatra_service.api.middleware import Handler
from vatra_service.common.metrics import Count, Durations

REQUESTS = Count("vatra_requests", "Requests that reached Django.", ("method", "route", "status"))
REQUEST_SECONDS = Durations("vatra_request_seconds", "Time in Django, without a wait for news.", "route")
SHED = Count("vatra_requests_shed", "Requests answered 503 because no thread took or finished them in time.", ("lane",))

_METHODS = frozenset({"GET", "HEAD", "POST", "PATCH", "DELETE", "OPTIONS"})
_USABLE_ID = re.compile(r"[\w.-]{8,64}", re.ASCII)
_UNLOGGED = frozenset({"/healthz", "/readyz", "/metrics", "other"})
_IN_THE_GAMES_OWN_LOG = ("/pass", "/accept", "/refuse")

log = structlog.get_logger(__name__)


def request_id(environ: dict[str, Any]) -> str:
    """The caller's own if it is usable. Otherwise a new one, which is kept for the rest of the request."""
    if not _USABLE_ID.fullmatch(environ.get("HTTP_X_REQUEST_ID", "")):
        environ["HTTP_X_REQUEST_ID"] = os.urandom(8).hex()
    return str(environ["HTTP_X_REQUEST_ID"])


def observe(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        its_id = request_id(request.META)
        structlog.contextvars.clear_contextvars()
        structlog.contextvars.bind_contextvars(request_id=its_id)
        began = time.perf_counter()
        response = get_response(request)
        response["X-Request-ID"] = its_id
        # The route, and not the path or the query, which may hold a game's code.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        method = str(request.method) if request.method in _METHODS else "other"
        if isinstance(response, Submitted):
            response.record = partial(record, method, route, began)
        else:
            record(method, route, began, response.status_code)
        return response

    return middleware


def routes(resolver: URLResolver | None = None, prefix: str = "/") -> Iterator[tuple[str, str]]:
    """Each method and route that requests are counted under."""
    for each in (resolver or get_resolver()).url_patterns:
        route = prefix + (str(each.pattern) if prefix == "/" else str(each.pattern).removeprefix("^"))
        if isinstance(each, URLResolver):
            yield from routes(each, route)
        else:
            view = getattr(each.callback, "cls", None)
            yield from ((method, route) for method in (view and view().allowed_methods) or ("GET", "POST"))


def record(method: str, route: str, began: float, status: int) -> None:
    seconds = time.perf_counter() - began
    REQUESTS.add(method, route, str(status))
    REQUEST_SECONDS.add(route, seconds)
    if route not in _UNLOGGED and not (status == 200 and route.endswith(_IN_THE_GAMES_OWN_LOG)):
        log.info("request", method=method, route=route, status=status, ms=round(seconds * 1000, 1))
