"""Activates each request's language, and deactivates it afterwards so that the thread's next request is not affected.

Django's own LocaleMiddleware would let a cookie change the API's answers, and leaves the language active.
"""

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.http.response import HttpResponseBase
from django.utils import translation
from django.utils.cache import patch_vary_headers

from vatra_service.api.middleware import Handler
from vatra_service.common import languages

_PARAMETER = "lang"


class ApiLocaleMiddleware:
    """Chooses by Accept-Language alone, so that a program's answers never depend on a browser's cookie."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _is_for_the_api(request):
            return self.get_response(request)
        return _respond_in(languages.accepted(request.META), self.get_response, request)


class PageLocaleMiddleware:
    """Chooses by `?lang=`, which is remembered in a cookie; then by that cookie; then by Accept-Language."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if _is_for_the_api(request):
            return self.get_response(request)
        chosen = _pop_language_parameter(request)
        remembered = languages.nearest(request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""))
        response = _respond_in(chosen or remembered or languages.accepted(request.META), self.get_response, request)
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


def set_language_headers(response: HttpResponseBase, language: str) -> None:
    response["Content-Language"] = language
    patch_vary_headers(response, ["Accept-Language"])


def _respond_in(language: str, get_response: Handler, request: HttpRequest) -> HttpResponseBase:
    if language == languages.ENGLISH:  # the default, so it needs no activating
        response = get_response(request)
    else:
        translation.activate(language)
        try:
            response = get_response(request)
        finally:
            translation.deactivate()
    set_language_headers(response, language)
    return response


def _is_for_the_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") or request.path_info == "/api"


def _pop_language_parameter(request: HttpRequest) -> str | None:
    """Removes `?lang=` from any request, or the admin would read it as a filter. Only GET and HEAD switch by it."""
    if _PARAMETER not in request.META.get("QUERY_STRING", "") or _PARAMETER not in request.GET:
        return None
    query = request.GET.copy()
    tag = query.pop(_PARAMETER)[-1]
    request.META["QUERY_STRING"] = query.urlencode()
    request.GET = QueryDict(query.urlencode())
    return languages.nearest(tag) if request.method in ("GET", "HEAD") else None
