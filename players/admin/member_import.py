"""Importing a member list: the form, the preview and the confirmation."""

import hashlib
import secrets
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

from players import cards, classes
from players.admin import card_sheets, member_forms, member_rows
from players.admin.account_tasks import log_accounts
from players.members import enrolling, files, layout
from players.members.matching import Plan
from players.models import Player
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
    posted = request.POST
    found = layout.find(content, member_forms.layout_choices(posted))
    answers = {} if member_forms.is_another_list(posted) else member_rows.answers(posted)
    planning = partial(Plan, found, answers, posted.get("rest", ""), skip_flagged="skip" in posted)
    plan = None if found.questions else planning()
    if plan and "confirm" in posted:
        if done := _confirm(request, plan):
            return done
        plan = planning()
    context = {
        "list": member_forms.pack(content),
        "nonce": secrets.token_hex(),
        "reading": member_forms.LayoutForm(found),
        "titles": [row for row in found.above if row != found.heading][: files.TOP_ROWS],
        "answers": member_rows.pack(answers),
    }
    if plan:
        forecast = classes.forecast(plan.classes, _importer(request))
        context |= {"plan": plan, "previewed": _fingerprint(plan), "classes": forecast}
        context |= member_rows.context(plan, posted.get("part") or posted.get("shown_part"))
        context["has_changes"] = any(each.changes for each in forecast) or bool(enrolling.memberships(plan))
    return _render(request, "preview", context)


def _confirm(request: HttpRequest, plan: Plan) -> HttpResponse | None:
    """Stores the plan only if it is what the preview showed. Otherwise returns None, with a message that says why."""
    ticket = card_sheets.ticket_of(request)
    as_previewed = request.POST.get("previewed") == _fingerprint(plan) and not any(each.waits for each in plan.entries)
    stored = as_previewed and _store(request, plan, ticket)
    if made := cards.count(card_sheets.own(request, ticket)):  # just now, or by the first of two clicks
        messages.success(
            request, ngettext("Made %(count)s account.", "Made %(count)s accounts.", made) % {"count": made}
        )
        return card_sheets.sheet(request, ticket)
    if stored:
        messages.success(request, _("The list was imported. Nobody was new."))
        return redirect("admin:players_player_changelist")
    messages.warning(request, _("Nothing was imported, as the answers or the accounts have changed. Check this again."))
    return None


def _store(request: HttpRequest, plan: Plan, ticket: str) -> bool:
    done = gettext_noop("Imported the account.") + " " + gettext_noop("Gave a sign-in code.")
    log = log_accounts(request, [each.id for each in plan.new], ADDITION, done)
    try:
        enrolling.enrol(plan, card_sheets.own(request, ticket), _importer(request), log)
    except enrolling.PlanOutdated:
        return False
    return True


def _importer(request: HttpRequest) -> Player:
    assert isinstance(request.user, Player)
    return request.user


def _fingerprint(plan: Plan) -> str:
    shown = [
        (entry.candidate.name, entry.candidate.class_name, account.username, entry.is_new)
        for entry, account in plan.members
    ]
    return hashlib.sha256(msgspec.json.encode(shown)).hexdigest()


def _render(request: HttpRequest, name: str, context: dict[str, Any]) -> TemplateResponse:
    context = admin.site.each_context(request) | {"title": _("Import members")} | context
    return TemplateResponse(request, f"admin/players/player/{name}.html", context)
