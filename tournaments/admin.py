"""Seasons, which staff make, and tournaments, which they can look at, rename and end."""

from datetime import date
from itertools import count
from typing import Any

from anyascii import anyascii
from django import forms
from django.contrib import admin, messages
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.text import slugify
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from players.admin.display import both_names
from tournaments import organising, renaming, standings
from tournaments.models import Season, Tournament, TournamentPhase
from tournaments.selectors import read_code
from vatra_service.admin import obstacles
from vatra_service.admin.base import AT_ONCE, BaseAdmin, LongListAdmin
from vatra_service.admin.fields import cleaning_options
from vatra_service.db import locks, searching

_YEARS = range(2000, 3000)


class Day(forms.DateField):
    """The browser's own picker, which leaves no doubt about which number is the month."""

    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    input_formats = ("%Y-%m-%d", "%d.%m.%Y", "%d.%m.%Y.", "%d. %m. %Y", "%d. %m. %Y.")
    default_error_messages = {"invalid": _("Use a date such as 2026-12-25.")}

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and value.year not in _YEARS:
            raise forms.ValidationError(self.error_messages["invalid"])


@admin.register(Season)
class Seasons(BaseAdmin):
    list_display = ("name", "first_day", "last_day", "table")
    fields = ("name", "first_day", "last_day")
    ordering = ("-first_day", "-id")

    @admin.display(description=_("Standings"))
    def table(self, season: Season) -> str:
        return format_html('<a href="/leaderboard?season={}">{}</a>', season.slug, _("Show"))

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name.endswith("_day"):
            return Day(label=db_field.verbose_name)
        return super().formfield_for_dbfield(db_field, request, **cleaning_options(db_field), **options)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        try:
            return super().add_view(request, form_url, extra_context)
        except IntegrityError:  # a double click has just made this season, so the form will now refuse the name
            return super().add_view(request, form_url, extra_context)

    def save_model(self, request: HttpRequest, obj: Season, form: Any, change: bool) -> None:
        """The slug stays through a rename, so that links go on working."""
        obj.slug = obj.slug or _free_slug(obj.name)
        super().save_model(request, obj, form, change)


def _free_slug(name: str) -> str:
    stem = slugify(anyascii(name).replace("/", "-"))[:40].strip("-") or "season"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not Season.objects.filter(slug=slug).exists())


@admin.register(Tournament)
class Tournaments(LongListAdmin):
    list_display = ("name", "code", "organised_by", "phase", "progress", "created_at")
    list_select_related = ("organiser",)
    ordering = ("-created_at", "-id")
    sortable_by = ("created_at",)
    search_fields = ("name",)
    search_help_text = _("Part of a name, or a code.")
    readonly_fields = ("code", "organised_by", "phase", "progress", "created_at", "screen", "results")
    fields = ("name", *readonly_fields)
    actions = ("finish",)

    @admin.display(description=_("Organiser"))
    def organised_by(self, tournament: Tournament) -> str:
        return both_names(tournament.organiser)

    @admin.display(description=_("Rounds"))
    def progress(self, tournament: Tournament) -> str:
        return f"{tournament.round} / {tournament.rounds}"

    @admin.display(description=_("Big screen"))
    def screen(self, tournament: Tournament) -> str:
        return format_html('<a href="/tournaments/{}/screen?code={}">{}</a>', tournament.pk, tournament.code, _("Show"))

    @admin.display(description=_("Standings"))
    def results(self, tournament: Tournament) -> str:
        context = {
            "standings": standings.of_tournament(tournament).shown(),
            "tables": tournament.tables.order_by("round", "number"),
        }
        return render_to_string("admin/tournaments/tournament/results.html", context)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Tournament], search_term: str
    ) -> tuple[QuerySet[Tournament], bool]:
        matching = searching.containing(search_term[:200], "name") | Q(code=read_code(search_term))
        return queryset.filter(matching) if search_term else queryset, False

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **cleaning_options(db_field), **options)

    @transaction.atomic
    def save_model(self, request: HttpRequest, obj: Tournament, form: Any, change: bool) -> None:
        renaming.rename(obj.pk, obj.name)

    @admin.action(description=_("End the selected tournaments"), permissions=["change"])
    def finish(self, request: HttpRequest, tournaments: QuerySet[Tournament]) -> HttpResponse | None:
        unfinished = list(tournaments.exclude(phase=TournamentPhase.FINISHED)[:AT_ONCE])
        if "confirmed" not in request.POST:
            context = {"title": _("End these tournaments?"), "opts": self.opts, "tournaments": unfinished}
            return TemplateResponse(
                request, "admin/tournaments/tournament/finish.html", self.admin_site.each_context(request) | context
            )
        for each in unfinished:
            with obstacles.reported_for(request, each):
                with transaction.atomic():
                    organising.finish(locks.lock(Tournament, [each.pk])[0])
                    self.log_change(request, each, gettext_noop("Ended the tournament."))
                messages.success(request, gettext("“%(name)s” is over.") % {"name": each})
        return None
