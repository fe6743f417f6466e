"""What each table played for, who agreed to it, and the replacing of an offensive penalty."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.utils.translation import get_language, gettext, gettext_noop, ngettext
from django.utils.translation import gettext_lazy as _

from games.admin import terms_search
from games.admin.display import every_penalty, game_link, label_of, link_to
from games.admin.filters import DateRangeFilter, PlayerFilter
from games.admin.read_only import ReadOnlyAdmin
from games.models import Agreement, PunishmentPlan, Terms
from games.models.terms import MAX_PENALTY
from games.rules.cards import Suit
from games.services import moderation
from players.admin.display import player_link
from players.models import Player
from vatra_service.common import text
from vatra_service.db import locks

# The rows of other apps that keep terms for their tables to come, such as a circle.
_OWNERS = [each.name for each in Terms._meta.related_objects if each.field.model._meta.app_label != "games"]
_REPLACED = {
    Suit.SPADES: gettext_noop("Replaced the penalty for spades."),
    Suit.HEARTS: gettext_noop("Replaced the penalty for hearts."),
    Suit.DIAMONDS: gettext_noop("Replaced the penalty for diamonds."),
    Suit.CLUBS: gettext_noop("Replaced the penalty for clubs."),
}


class AgreeingPlayerFilter(PlayerFilter):
    def of(self, rows: QuerySet[Any], players: QuerySet[Player], box: str) -> QuerySet[Any]:
        return rows.filter(player__in=players)


class AgreedAtFilter(DateRangeFilter):
    field = "agreed_at"


@admin.register(Agreement)
class AgreementAdmin(ReadOnlyAdmin):
    list_display = fields = ("agreed_at", "by", "in_game", "revision", "penalties")
    list_display_links = None
    list_filter = (AgreeingPlayerFilter, AgreedAtFilter)
    list_select_related = ("player", "terms")
    ordering = ("-id",)
    sortable_by = ()

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("Player"))
    def by(self, agreement: Agreement) -> str:
        return player_link(agreement.player)

    @admin.display(description=_("Game"))
    def in_game(self, agreement: Agreement) -> str:
        return game_link(agreement.game_id)

    @admin.display(description=_("Penalties"))
    def penalties(self, agreement: Agreement) -> str:
        url = reverse("admin:games_terms_change", args=[agreement.terms_id])
        return format_html(
            '<a href="{}">{}</a>', url, " / ".join(agreement.terms.penalties_in(get_language()).values())
        )


class ReplacementForm(forms.Form):
    # The choice is the text and not its suit, so a page that has gone stale cannot replace something else.
    penalty = forms.ChoiceField(
        label=_("Penalty"),
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": _("That text is no longer here. Choose again.")},
    )
    replacement = forms.CharField(
        label=_("Replacement"), max_length=MAX_PENALTY, widget=forms.TextInput({"class": "vTextField"})
    )

    def __init__(self, data: Any, terms: Terms, may_change_plans: bool) -> None:
        super().__init__(data)
        self.may_change_plans = may_change_plans
        penalty = self.fields["penalty"]
        assert isinstance(penalty, forms.ChoiceField)
        penalty.choices = [(each.text, f"{label_of(each)}: {each.text}") for each in terms.every_penalty()]

    def clean_penalty(self) -> str:
        penalty: str = self.cleaned_data["penalty"]
        if not self.may_change_plans and (plans := moderation.plans_with(penalty)):
            refusal = _("The plan “%(plan)s” has this text. Ask an admin who may change plans.")
            raise forms.ValidationError(refusal, params={"plan": plans[0]})
        return penalty

    def clean_replacement(self) -> str:
        replacement = text.clean(self.cleaned_data["replacement"])
        if not replacement or replacement == self.cleaned_data.get("penalty"):
            raise forms.ValidationError(_("Write a new text to show in its place."))
        return replacement


def _owners_of(terms: Terms) -> str:
    owners = (owner for relation in _OWNERS for owner in getattr(terms, relation).all())
    return format_html_join(
        "", "<div>{}: {}</div>", ((capfirst(each._meta.verbose_name), link_to(each)) for each in owners)
    )


def _column_of(suit: Suit) -> Any:
    column: Any = Terms._meta.get_field(suit)

    def penalty(terms: Terms) -> str:
        return terms.penalties_in(get_language())[suit]

    penalty.__name__ = suit.value  # which names the column's CSS class
    return admin.display(penalty, description=column.verbose_name)


@admin.register(Terms)
class TermsAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "written_by", "belongs_to", *map(_column_of, Suit))
    fields = ("created_at", "written_by", "belongs_to", "penalties", "latest_games")
    search_fields = tuple(Suit)
    search_help_text = _("Any part of a penalty's text.")
    ordering = ("-created_at",)
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Terms]:
        return super().get_queryset(request).prefetch_related(*_OWNERS)

    @admin.display(description=_("Belongs to"))
    def belongs_to(self, terms: Terms) -> str:
        return _owners_of(terms) or self.get_empty_value_display()

    @admin.display(description=_("Plan"))
    def written_by(self, terms: Terms) -> str:
        return terms.plan_id or gettext("Host-written")

    @admin.display(description=_("Penalties"))
    def penalties(self, terms: Terms) -> str:
        return every_penalty(terms)

    @admin.display(description=_("Latest games"))
    def latest_games(self, terms: Terms) -> str:
        latest = terms.games.order_by("-created_at").values_list("id", flat=True)[:10]
        return format_html_join(", ", "{}", ([game_link(game_id)] for game_id in latest)) or gettext("No games")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Terms], search_term: str
    ) -> tuple[QuerySet[Terms], bool]:
        """Looks for the phrase as a whole, where Django would look for each word."""
        if phrase := text.clean(search_term)[:MAX_PENALTY]:
            queryset = terms_search.matching(queryset, phrase)
        return queryset, False

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        terms = self.get_object(request, object_id)
        if terms is None or not self.has_change_permission(request):
            return super().change_view(request, object_id, form_url, extra_context)
        posted = request.POST if request.method == "POST" else None
        form = ReplacementForm(posted, terms, request.user.has_perm("games.change_punishmentplan"))
        if form.is_valid():
            self._replace(request, terms, **form.cleaned_data)
            return redirect(request.path)
        context = {
            "title": _("Replace a penalty"),
            "opts": self.opts,
            "original": terms,
            "form": form,
            "media": self.media,
        }
        context |= {"owners": _owners_of(terms), "latest_games": self.latest_games(terms)}
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "admin/games/terms/replace.html", context)

    def _replace(self, request: HttpRequest, terms: Terms, penalty: str, replacement: str) -> None:
        """The log names the suit and never the text, or it would be one more place that shows it."""
        suits = dict.fromkeys(each.suit for each in terms.every_penalty() if each.text == penalty)
        logged = " ".join(_REPLACED[suit] for suit in suits)
        with transaction.atomic():
            self.log_change(request, terms, logged)  # first, as the replacement may be cut short
            for plan in locks.lock(PunishmentPlan, [each.pk for each in moderation.plans_with(penalty)]):
                moderation.reword(plan, penalty, replacement)
                self.log_change(request, plan, gettext_noop("Replaced a penalty's text."))
        games = moderation.replace_penalty(terms, penalty, replacement)
        done = ngettext("Replaced the penalty in %(count)s game.", "Replaced the penalty in %(count)s games.", games)
        messages.success(request, done % {"count": games})
