"""The printable sheet of sign-in cards, in parts, as thousands of QR codes would take a thread for most of a minute."""

import hashlib
from urllib.parse import urlsplit

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from players import cards
from vatra_service.api.views import base_url

CARDS_IN_A_PART = 200


def ticket_of(request: HttpRequest) -> str:
    """The same only for the same form sent again, as each that leads to cards carries a random `nonce`."""
    return hashlib.sha256(repr(sorted(request.POST.lists())).encode()).hexdigest()


def own(request: HttpRequest, ticket: str) -> str:
    """A ticket is of no use to other staff."""
    return f"{request.user.pk} {ticket}"


def sheet(request: HttpRequest, ticket: str, number: str | None = None) -> TemplateResponse:
    parts = Paginator(range(cards.count(own(request, ticket))), CARDS_IN_A_PART)
    part = parts.get_page(number)
    places = range(max(part.start_index() - 1, 0), part.end_index())
    page = {
        "title": _("Sign-in cards"),
        "ticket": ticket,
        "part": part,
        "parts": [parts.page(each) for each in parts.page_range],
        "cards": cards.working(own(request, ticket), places),
        "only_this_computer": urlsplit(base_url(request)).hostname in ("localhost", "127.0.0.1", "::1"),
    }
    return TemplateResponse(request, "admin/players/player/cards.html", admin.site.each_context(request) | page)
