from collections.abc import Callable
from functools import lru_cache

import structlog
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import resolve
from django.utils.deprecation import MiddlewareMixin

from vatra_service.api.errors import answer_with_problem
from vatra_service.db import database

Handler = Callable[[HttpRequest], HttpResponseBase]

_FOR_MACHINES = frozenset({"/healthz", "/readyz", "/metrics"})  # these accept any `Host`, unlike the pages

resolve_once = lru_cache(maxsize=2048)(resolve)  # caches URL resolution, as a game repeats a few paths


def api_shortcut(get_response: Handler) -> Handler:
    """Sends API requests straight to their view: sessions, CSRF and the rest cost more than a move does."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/v1/") and request.path_info not in _FOR_MACHINES:
            request.GET  # noqa: B018 (refuses too many parameters now, or the 404 page would crash on them)
            return get_response(request)
        request.path_info = request.path_info.removesuffix("/")
        match = request.resolver_match = resolve_once(request.path_info)
        if "game_id" in match.kwargs:
            structlog.contextvars.bind_contextvars(game_id=match.kwargs["game_id"])
        response: HttpResponseBase = match.func(request, **match.kwargs)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class DatabaseErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponseBase | None:
        ours = isinstance(exception, database.UNREACHABLE) or database.could_not_hold_the_text(exception)
        return answer_with_problem(exception) if ours else None
