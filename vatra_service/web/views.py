import gzip
from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from csp.constants import SELF
from csp.decorators import csp_update
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from vatra_service.api.views import base_url
from vatra_service.web.assets import Assets, for_a_page
from vatra_service.web.pages import PAGES


class _Shell(NamedTuple):
    html: bytes
    compressed: bytes
    style_hashes: list[str]


@require_safe
@cache_control(no_cache=True)
@vary_on_headers("Accept-Encoding")
def shell(request: HttpRequest, name: str) -> HttpResponseBase:
    """It holds the pages' words and nothing of its reader's or of any table, so it is safe to compress and to share."""
    made = _made(name, get_language(), base_url(request), request.META.get("QUERY_STRING", ""), for_a_page())

    @csp_update({"connect-src": [SELF, *_socket_origins(request)], "style-src": made.style_hashes})
    def respond(request: HttpRequest) -> HttpResponse:
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return HttpResponse(made.compressed, headers={"Content-Encoding": "gzip"})
        return HttpResponse(made.html)

    return respond(request)


@lru_cache(maxsize=64)
def _made(name: str, language: str, base_url: str, query: str, assets: Assets) -> _Shell:
    """Making one costs as much as several reads of a game, and a hall's phones all open theirs at once."""
    page, request = PAGES[name], HttpRequest()
    request.GET = QueryDict(query)  # for the links to the other languages
    styles = {sheet: assets.style(sheet) for sheet in page.sheets}
    context = {
        "name": name,
        "indexed": page.indexed,
        "base_url": base_url,
        "assets": assets.url,
        "modules": assets.modules(f"js/pages/{name}.js"),
        "styles": styles,
    }
    html = render_to_string("web/shell.html", context, request).encode()
    hashes = [f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'" for style in styles.values()]
    return _Shell(html, gzip.compress(html, mtime=0), hashes)


@receiver(setting_changed)
def _forget_the_shells(**signal: Any) -> None:
    _made.cache_clear()


def _socket_origins(request: HttpRequest) -> list[str]:
    """In Safari 15.4, 'self' does not cover the page's own WebSocket. A policy cannot name an IPv6 address."""
    origins = {f"{request.scheme}://{request.get_host()}", base_url(request)}
    return sorted(origin.replace("http", "ws", 1) for origin in origins if "[" not in origin)
