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
    """A digest of the posted form. Each form carries a random `nonce`, so only a reload gives the same ticket."""
    return hashlib.sha256(repr(sorted(request.POST.lists())).encode()).hexdigest()


def own(request: HttpRequest, ticket: str) -> str:
    """Ties the ticket to this member of staff, so that nobody else can show the cards with it."""
    return f"{request.user.pk} {ticket}"


def sheet(request: HttpRequest, ticket: str, number: str | None = None) -> TemplateResponse:
    parts = Paginator(range(cards.count(own(request, ticket))), CARDS_IN_A_PART)
    part = parts.get_page(number)
    positions = range(max(part.start_index() - 1, 0), part.end_index())
    page = {
        "title": _("Sign-in cards"),
        "ticket": ticket,
        "part": part,
        "parts": [parts.page(each) for each in parts.page_range],
        "cards": cards.working(own(request, ticket), positions),
        "only_this_computer": urlsplit(base_url(request)).hostname in ("localhost", "127.0.0.1", "::1"),
    }
    return TemplateResponse(request, "admin/players/player/cards.html", admin.site.each_context(request) | page)
