"""Importing a member list: the form, the preview and the confirmation."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext
from django.views.decorators.csrf import csrf_exempt

from players import cards
from players.admin import card_sheets, member_forms
from players.admin.account_tasks import log_accounts
from players.members import enrolling, files, layout, matching
from players.members.matching import Member, Plan
from vatra_service.server.front import MAX_IMPORT_BYTES

View = Callable[[HttpRequest], HttpResponse]


def with_size_check(protected: View) -> View:
    """The server drops a body that is too large. Django would then report a missing CSRF token, and not the size."""

    @csrf_exempt
    def view(request: HttpRequest) -> HttpResponse:
        if request.method == "POST" and int(request.META.get("CONTENT_LENGTH") or 0) > MAX_IMPORT_BYTES:
            messages.error(request, str(files.too_large()))
            return redirect(request.path)
        return protected(request)

    return view


def page(request: HttpRequest) -> HttpResponse:
    upload = member_forms.Upload()
    try:
        if "list" in request.POST:
            return _preview_or_confirm(request, member_forms.unpack(request.POST.get("list", "")))
        if request.method == "POST" and (upload := member_forms.Upload(request.POST, request.FILES)).is_valid():
            return _preview_or_confirm(request, upload.content)
    except files.Unreadable as error:
        messages.error(request, str(error))
    return _render(request, "import", {"form": upload, "too_large": files.too_large(), "most": files.MAX_ROWS})


def _preview_or_confirm(request: HttpRequest, content: bytes) -> HttpResponse:
    found = layout.find(files.read(content), member_forms.layout_choices(request.POST))
    for_the_rest = request.POST.get("rest", "")
    planning = partial(matching.plan, found, member_forms.choices_by_row(request.POST), for_the_rest)
    plan = None if found.questions else planning()
    if plan and "confirm" in request.POST:
        if done := _confirm(request, plan):
            return done
        plan = planning()
    context = {
        "list": member_forms.pack(content),
        "nonce": secrets.token_hex(),
        "layout": found,
        "shown_sheet": found.sheet.name if found.sheet and len(found.sheets) > 1 else "",
        "skipped_rows": [row for row in found.rows_above if row != found.heading],
        "reading": member_forms.LayoutForm(found),
    }
    if plan:
        matches_form = member_forms.PossibleMatches(plan, for_the_rest)
        context |= {"plan": plan, "previewed": _fingerprint(plan), "matches_form": matches_form}
        context |= {"new": _lines(plan.new), "existing": _lines(plan.existing)}
        context["repeated"] = [
            name for name, rows in Counter(each.candidate.name for each in plan.new).items() if rows > 1
        ]
        context["known_by_name"] = [each.candidate.row for each in plan.known if not each.candidate.username]
    return _render(request, "preview", context)


def _confirm(request: HttpRequest, plan: Plan) -> HttpResponse | None:
    """Stores the plan only if it is what the preview showed. Otherwise returns None, with a message that says why."""
    ticket = card_sheets.ticket_of(request)
    as_previewed = request.POST.get("previewed") == _fingerprint(plan) and not plan.unresolved_matches
    if as_previewed and plan.faults and "skip" not in request.POST:
        messages.error(request, _("Nothing was imported. Mend the rows that cannot be read, or leave them out."))
        return None
    stored = as_previewed and _store(request, plan, ticket)
    if made := cards.count(card_sheets.own(request, ticket)):  # just now, or by the first of two clicks
        messages.success(
            request, ngettext("Made %(count)s account.", "Made %(count)s accounts.", made) % {"count": made}
        )
        return card_sheets.sheet(request, ticket)
    if stored:
        messages.success(request, _("Your answers are remembered. Nobody was new."))
        return redirect("admin:players_player_changelist")
    messages.warning(request, _("Nothing was imported, as the answers or the accounts have changed. Check this again."))
    return None


def _store(request: HttpRequest, plan: Plan, ticket: str) -> bool:
    done = gettext_noop("Imported the account.") + " " + gettext_noop("Gave a sign-in code.")
    try:
        enrolling.enrol(plan, card_sheets.own(request, ticket), lambda ids: log_accounts(request, ids, ADDITION, done))
    except enrolling.PlanOutdated:
        return False
    return True


def _fingerprint(plan: Plan) -> str:
    return hashlib.sha256(
        msgspec.json.encode([plan.new, plan.recognised, [each.row for each in plan.faults]])
    ).hexdigest()


def _lines(members: list[Member]) -> list[tuple[int, str, str]]:
    return [(member.candidate.row, member.candidate.name, member.username) for member in members]


def _render(request: HttpRequest, name: str, context: dict[str, Any]) -> TemplateResponse:
    context = admin.site.each_context(request) | {"title": _("Import members")} | context
    return TemplateResponse(request, f"admin/players/player/{name}.html", context)
