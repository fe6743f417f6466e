"""Chooses each request's language, and keeps it to that request."""

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.http.response import HttpResponseBase
from django.utils import translation
from django.utils.cache import patch_vary_headers

from vatra_service.api.middleware import Handler
from vatra_service.common import languages

_SWITCH = "lang"


def api_language(get_response: Handler) -> Handler:
    """By Accept-Language alone, so that a program's answers never depend on a browser's cookie."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _is_for_the_api(request):
            return get_response(request)
        return _answer_in(languages.accepted(request.META), get_response, request)

    return middleware


def page_language(get_response: Handler) -> Handler:
    """By `?lang=`, which is remembered in a cookie; then by that cookie; then by Accept-Language."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if _is_for_the_api(request):
            return get_response(request)
        chosen = _take_the_switch(request)
        remembered = languages.nearest(request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""))
        response = _answer_in(chosen or remembered or languages.accepted(request.META), get_response, request)
        patch_vary_headers(response, ["Cookie"])
        if chosen:
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                chosen,
                max_age=settings.LANGUAGE_COOKIE_AGE,
                secure=settings.LANGUAGE_COOKIE_SECURE,
                samesite="Lax",
            )
        return response

    return middleware


def label(response: HttpResponseBase, language: str) -> None:
    response["Content-Language"] = language
    patch_vary_headers(response, ["Accept-Language"])


def _answer_in(language: str, get_response: Handler, request: HttpRequest) -> HttpResponseBase:
    if language == languages.ENGLISH:  # which holds whenever no other is active
        response = get_response(request)
    else:
        translation.activate(language)
        try:
            response = get_response(request)
        finally:
            translation.deactivate()
    label(response, language)
    return response


def _is_for_the_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") or request.path_info == "/api"


def _take_the_switch(request: HttpRequest) -> str | None:
    """Takes it out of the query, where the admin would read it as a filter. A form posts to such an address too."""
    if _SWITCH not in request.META.get("QUERY_STRING", "") or _SWITCH not in request.GET:
        return None
    query = request.GET.copy()
    tag = query.pop(_SWITCH)[-1]
    request.META["QUERY_STRING"] = query.urlencode()
    request.GET = QueryDict(query.urlencode())
    return languages.nearest(tag) if request.method in ("GET", "HEAD") else None
