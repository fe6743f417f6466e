"""Finding and helping a player."""

import json
import secrets
import uuid
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import Permission
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet, prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.text import Truncator
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from players import accounts, cards, classes
from players.admin import card_sheets, member_import
from players.admin.account_forms import Account, NewAccount
from players.admin.account_tasks import TASKS, Task, log_account, log_accounts
from players.admin.display import both_names
from players.members import names
from players.models import Player
from vatra_service.admin.base import AT_ONCE, LongListAdmin
from vatra_service.admin.filters import ChoiceFilter
from vatra_service.db import locks

NAMES = ("username", "display_name")
_PRIVACY = ("member", "private")
_POWERS = ("is_staff", "is_superuser", "groups")
_FACTS = ("standing", "joined_at", "id")


class OwnPermissions(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    """The permission to read the feed. It is given to an account, not a group, as a program's account is not staff."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        read_feed = Permission.objects.filter(content_type__app_label="notifications", codename="read_feed")
        super().__init__(read_feed, label=_("Feed"), required=False)

    def label_from_instance(self, permission: Permission) -> str:
        return gettext("May read the feed and export all games, private ones too.")


class Standing(ChoiceFilter):
    title, parameter_name = _("standing"), "standing"
    options = {
        "erased": (_("Erased"), Q(erased_at__isnull=False)),
        "suspended": (_("Suspended"), Q(suspended_at__isnull=False, erased_at=None)),
        "staff": (_("Staff"), Q(is_staff=True)),
        "member": (_("Member"), Q(member=True, erased_at=None)),
        "guest": (_("Guest"), Q(guest=True, erased_at=None)),
    }


@admin.register(Player)
class Players(LongListAdmin):
    list_display = ("account", "display_name", "standing", "joined_at")
    list_filter = (Standing,)
    ordering = ("-joined_at",)
    search_fields = NAMES
    search_help_text = _("Part of a username or a display name, or a whole id.")
    actions: tuple[str, ...] = ("print_cards",)
    tasks = TASKS
    extra_facts: tuple[str, ...] = ()  # read-only fields that another app adds to an account's page

    class Media:
        css = {"all": ["admin/players.css"]}

    @admin.display(description=_("Username"), ordering="username")
    def account(self, player: Player) -> str:
        return str(player)

    @admin.display(description=_("Standing"))
    def standing(self, player: Player) -> StrPromise:
        if not player.is_active:
            return _("Erased") if player.erased_at else _("Suspended")
        if player.is_staff:
            return _("Staff")
        return _("Guest") if player.guest else _("Member") if player.member else _("Registered")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Player], search_term: str
    ) -> tuple[QuerySet[Player], bool]:
        with suppress(ValueError):
            return queryset.filter(pk=uuid.UUID(search_term.strip())), False
        return queryset & Player.objects.matching(search_term) if search_term else queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        if obj and (obj.erased_at or (not _is_owner(request) and _has_powers(obj))):
            return False
        return super().has_change_permission(request, obj)

    def get_fieldsets(self, request: HttpRequest, obj: Player | None = None) -> Any:
        if obj is None:
            return [(None, {"fields": (*NAMES, "new_password", "again")})]
        if obj.erased_at:
            return [(None, {"fields": _FACTS})]
        feed = ("user_permissions",) if _is_owner(request) else ()
        privacy = ("private",) if obj.guest else _PRIVACY
        account = (None, {"fields": (*NAMES, *privacy, *self.extra_facts, *_FACTS, *feed)})
        return [account, (_("Staff"), {"fields": _POWERS})] if _is_owner(request) and not obj.guest else [account]

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> tuple[str, ...]:
        return (*self.extra_facts, *_FACTS, *(_POWERS if obj == request.user else ()))

    def get_form(self, request: HttpRequest, obj: Player | None = None, change: bool = False, **options: Any) -> Any:
        return super().get_form(request, obj, change, **options | {"form": Account if obj else NewAccount})

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "user_permissions":
            return OwnPermissions()
        return super().formfield_for_manytomany(db_field, request, **options)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except IntegrityError:
            messages.error(request, _("That username has just been taken. Nothing was changed."))
        return redirect(request.path)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        player = context["original"]
        tasks = {slug: task for slug, task in self.tasks.items() if player and self.may(request, task, player)}
        return super().render_change_form(request, context | {"tasks": tasks}, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        if not change:
            obj.set_password(form.cleaned_data["new_password"])
            obj.member = obj.private = True
        obj.save()
        if set(_PRIVACY) & set(form.changed_data):
            accounts.note_privacy_change(obj)
        if {*_POWERS, "user_permissions"} & set(form.changed_data):
            accounts.after_change_of_powers(obj)
        if obj.is_staff and not obj.has_usable_password():
            messages.warning(request, _("This account has no password, which the admin needs. Use “Reset password”."))

    def log_addition(self, request: HttpRequest, obj: Player, message: Any) -> LogEntry:
        return log_account(request, obj, ADDITION, gettext_noop("Added the account."))

    def log_change(self, request: HttpRequest, obj: Player, message: Any) -> LogEntry:
        return log_account(request, obj, CHANGE, json.dumps(message))

    def get_urls(self) -> list[URLPattern]:
        staff_only = self.admin_site.admin_view
        return [
            path("import/", member_import.with_size_check(staff_only(self.import_view)), name="players_player_import"),
            path("cards/", staff_only(self.cards_view), name="players_player_cards"),
            path("<uuid:player_id>/tasks/<slug:slug>/", staff_only(self.task_view), name="players_player_task"),
            *super().get_urls(),
        ]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return member_import.page(request)

    def cards_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        if "ticket" not in request.POST:
            return redirect("admin:players_player_changelist")
        return card_sheets.sheet(request, request.POST.get("ticket", ""), request.POST.get("part"))

    def task_view(self, request: HttpRequest, player_id: uuid.UUID, slug: str) -> HttpResponse:
        if slug not in self.tasks:
            raise Http404
        task, back = self.tasks[slug], redirect("admin:players_player_change", player_id)
        form = task.form(request.POST if request.method == "POST" else None)
        with transaction.atomic():
            if (player := locks.lock_one(Player, player_id)) is None:
                raise Http404
            if not self.has_change_permission(request, player):
                raise PermissionDenied
            if not self.may(request, task, player):
                messages.error(
                    request,
                    _("“%(task)s” does not apply to this account. Nothing was changed.") % {"task": task.label},
                )
                return back
            if task.gives_access and player.pk in self.opponents(request):
                messages.error(request, _("You share an unfinished game with this player. Nothing was changed."))
                return back
            page = {"title": f"{task.label}: {player}", "task": task, "form": form, "player": player}
            context = self.admin_site.each_context(request) | page
            if not form.is_valid():
                return TemplateResponse(request, "admin/players/player/task.html", context)
            if not task.was_done(player, form):
                log_account(request, player, CHANGE, task.done)
            result = task.run(player, form)
        if task.result_page:
            return TemplateResponse(request, task.result_page, context | {"result": result})
        if player == request.user:
            update_session_auth_hash(request, player)
        messages.success(request, gettext(task.done))
        return back

    @admin.action(description=_("Print new sign-in cards"), permissions=["change"])
    def print_cards(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        ticked = list(chosen.values_list("pk", flat=True)[: AT_ONCE + 1])
        if len(ticked) > AT_ONCE:
            messages.error(request, _("Tick at most %(most)s players at a time.") % {"most": AT_ONCE})
            return None
        task, ticket = self.tasks["code"], card_sheets.ticket_of(request)
        with transaction.atomic():
            locked = locks.lock(Player, ticked)
            prefetch_related_objects(locked, "user_permissions", "memberships")
            opponents = self.opponents(request)
            players = [each for each in locked if self.may(request, task, each) and each.pk not in opponents]
            players.sort(key=_order_of_cards)
            if "nonce" in request.POST and cards.replace(players, card_sheets.own(request, ticket)):
                log_accounts(request, [player.pk for player in players], CHANGE, task.done)()
        if left_out := [str(player) for player in locked if player not in players]:
            why = _(
                "No card for: %(names)s. Guests, suspended players and those in an unfinished game with you get none, "
                "and staff get one only from a superuser."
            )
            messages.warning(request, why % {"names": Truncator(", ".join(left_out)).words(20)})
        if not players:
            return None
        if "nonce" in request.POST:
            return card_sheets.sheet(request, ticket)
        page = {"title": _("Print new sign-in cards"), "nonce": secrets.token_hex()}
        context = (
            self.admin_site.each_context(request) | page | {"players": [(each, both_names(each)) for each in players]}
        )
        return TemplateResponse(request, "admin/players/player/new_cards.html", context)

    def opponents(self, request: HttpRequest) -> set[uuid.UUID]:
        """The players whose accounts this member of staff may not get into, as they could then read their cards."""
        return set()

    def may(self, request: HttpRequest, task: Task, player: Player) -> bool:
        locks_self_out = task.locks_out and player == request.user
        return self.has_change_permission(request, player) and task.applies_to(player) and not locks_self_out


def _order_of_cards(player: Player) -> tuple[str, str, str]:
    return classes.key(classes.of(player)), names.plain_username(player.display_name), player.username or ""


def _is_owner(request: HttpRequest) -> bool:
    return isinstance(request.user, Player) and request.user.is_superuser


def _has_powers(player: Player) -> bool:
    """Whoever can reset such a player's password has their powers too."""
    return player.has_staff_rights or player.user_permissions.exists()
