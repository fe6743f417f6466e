"""What was drawn, and whether it is owed, served or forgiven."""

from collections import Counter
from functools import partial
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import get_language, gettext, gettext_noop, ngettext_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from games import engine
from games.admin.attempts import attempt
from games.admin.display import club_time, every_penalty, game_link, seat_link
from games.admin.exporting import Exportable
from games.admin.filters import DateRangeFilter, GameFilter, PlayerFilter
from games.admin.punishment_export import NEWEST_FIRST, spreadsheet
from games.admin.read_only import ReadOnlyAdmin
from games.card_names import card_name
from games.models import Agreement, Punishment
from games.models.choices import choices
from games.models.punishment import SETTLED
from games.rules.commands import Order, ReopenPunishment, SettleByStaff
from games.rules.state import PunishmentStatus
from players.admin.display import player_link
from players.models import Player
from vatra_service.admin.filters import ChoiceFilter
from vatra_service.api.paging import in_batches


class WinnerOrLoserFilter(PlayerFilter):
    labels: ClassVar = {"player": _("Owes or is owed"), "loser": _("Owes"), "winner": _("Is owed")}

    def of(self, rows: QuerySet[Any], players: QuerySet[Player], box: str) -> QuerySet[Any]:
        sides = ("winner", "loser") if box == "player" else (box,)
        theirs = Q(*((f"{side}__player__in", players) for side in sides), _connector=Q.OR)
        return super().of(rows, players, box).filter(theirs)  # their games let the search start from an index


class StatusFilter(ChoiceFilter):
    title, parameter_name = _("status"), "status"
    options = {status: (label, Q(status=status)) for status, label in choices((PunishmentStatus.OWED, *SETTLED))}


@admin.register(Punishment)
class PunishmentAdmin(Exportable, ReadOnlyAdmin):
    export_title, spreadsheet = _("Export of punishments"), spreadsheet
    list_display = ("drawn_at", "owed_by", "owed_to", "status", "tally", "in_game")
    list_filter = (WinnerOrLoserFilter, StatusFilter, DateRangeFilter, GameFilter)
    ordering = NEWEST_FIRST
    sortable_by = ("drawn_at",)
    actions = ("mark_served", "mark_forgiven", "reopen", "export")
    fieldsets = (
        (None, {"fields": ("in_game", "owed_by", "owed_to", "status", "settled_at")}),
        (_("What was drawn"), {"fields": ("drawn_at", "named_card", "drawn")}),
        (_("What was agreed"), {"fields": ("penalties", "agreements")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Punishment]:
        return super().get_queryset(request).select_related("terms", "winner__player", "loser__player")

    @admin.display(description=_("Drawn at"), ordering="created_at")
    def drawn_at(self, punishment: Punishment) -> str:
        return club_time(punishment.created_at)

    @admin.display(description=_("Owes"))
    def owed_by(self, punishment: Punishment) -> str:
        return seat_link(punishment.loser)

    @admin.display(description=_("Is owed"))
    def owed_to(self, punishment: Punishment) -> str:
        return seat_link(punishment.winner)

    @admin.display(description=_("Game"))
    def in_game(self, punishment: Punishment) -> str:
        return game_link(punishment.pk)

    @admin.display(description=_("Drawn"))
    def tally(self, punishment: Punishment) -> str:
        return f"{punishment.spades}♠ {punishment.hearts}♥ {punishment.diamonds}♦ {punishment.clubs}♣"

    @admin.display(description=_("Named"))
    def named_card(self, punishment: Punishment) -> str:
        return f"{punishment.named} ({card_name(punishment.named)})"

    @admin.display(description=_("Drawn"))
    def drawn(self, punishment: Punishment) -> str:
        texts = punishment.terms.penalties_in(get_language())
        counts = [(getattr(punishment, suit), text) for suit, text in texts.items()]
        return format_html_join("", "<div>{} &times; {}</div>", (each for each in counts if each[0])) or gettext(
            "Nothing"
        )

    @admin.display(description=_("Penalties"))
    def penalties(self, punishment: Punishment) -> str:
        url = reverse("admin:games_terms_change", args=[punishment.terms_id])
        return format_html('{}<a href="{}">{}</a>', every_penalty(punishment.terms), url, punishment.terms)

    @admin.display(description=_("Agreements"))
    def agreements(self, punishment: Punishment) -> str:
        given = Agreement.objects.filter(game=punishment.pk).select_related("player").order_by("id")
        lines = (
            {
                "player": player_link(each.player),
                "revision": each.revision,
                "at": club_time(each.agreed_at, seconds=True),
            }
            for each in given
        )
        sentence = gettext("{player} agreed to revision {revision} at {at}")
        return format_html_join("", f"<div>{sentence}</div>", lines)

    @admin.action(description=_("Mark as served"), permissions=["change"])
    def mark_served(self, request: HttpRequest, punishments: QuerySet[Punishment]) -> None:
        done = ngettext_lazy(
            "Marked as served: %(count)s punishment.", "Marked as served: %(count)s punishments.", "count"
        )
        self._order(
            request, punishments, SettleByStaff(PunishmentStatus.SERVED), gettext_noop("Marked as served."), done
        )

    @admin.action(description=_("Mark as forgiven"), permissions=["change"])
    def mark_forgiven(self, request: HttpRequest, punishments: QuerySet[Punishment]) -> None:
        done = ngettext_lazy(
            "Marked as forgiven: %(count)s punishment.", "Marked as forgiven: %(count)s punishments.", "count"
        )
        self._order(
            request, punishments, SettleByStaff(PunishmentStatus.FORGIVEN), gettext_noop("Marked as forgiven."), done
        )

    @admin.action(description=_("Undo the settlement"), permissions=["change"])
    def reopen(self, request: HttpRequest, punishments: QuerySet[Punishment]) -> None:
        done = ngettext_lazy(
            "Made owed again: %(count)s punishment.", "Made owed again: %(count)s punishments.", "count"
        )
        self._order(request, punishments, ReopenPunishment(), gettext_noop("Made owed again."), done)

    @admin.action(description=_("Export as CSV"), permissions=["view"])
    def export(self, request: HttpRequest, punishments: QuerySet[Punishment]) -> HttpResponseBase:
        return self.export_rows(request, punishments)

    def _order(
        self, request: HttpRequest, punishments: QuerySet[Punishment], what: Order, logged: str, done: StrPromise
    ) -> None:
        """Each game is a transaction of its own, so one failure does not stop the others."""
        changed, refused = 0, Counter[str]()
        for batch in in_batches(punishments, NEWEST_FIRST):
            for punishment in batch:
                record = partial(self.log_change, request, punishment, logged)
                if obstacle := attempt(punishment.pk, lambda table: engine.order(table.id, what), record):
                    refused[obstacle] += 1
                else:
                    changed += 1
        if changed:
            messages.success(request, done % {"count": changed})
        for reason, count in refused.items():
            messages.warning(request, _("%(count)s left unchanged. %(reason)s") % {"count": count, "reason": reason})
