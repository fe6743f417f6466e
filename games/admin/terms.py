"""What each table played for, who agreed to it, and the replacing of an offensive penalty."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from games.admin.filters import DateRangeFilter, PlayerFilter
from games.admin.read_only import ReadOnlyAdmin, game_link, player_link
from games.models import Agreement, PunishmentPlan, Terms
from games.models.terms import MAX_PENALTY
from games.rules.cards import Suit
from games.services import moderation
from players.models import Player
from vatra_service.common import text


class AgreeingPlayerFilter(PlayerFilter):
    def of(self, rows: QuerySet[Any], player: Player) -> QuerySet[Any]:
        return rows.filter(player=player)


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

    @admin.display(description="player")
    def by(self, agreement: Agreement) -> str:
        return player_link(agreement.player)

    @admin.display(description="game")
    def in_game(self, agreement: Agreement) -> str:
        return game_link(agreement.game_id)

    def penalties(self, agreement: Agreement) -> str:
        url = reverse("admin:games_terms_change", args=[agreement.terms_id])
        return format_html('<a href="{}">{}</a>', url, " / ".join(agreement.terms.penalties.values()))


class ReplacementForm(forms.Form):
    # The choice is the text and not its suit, so a page that has gone stale cannot replace something else.
    penalty = forms.ChoiceField(
        widget=forms.RadioSelect, error_messages={"invalid_choice": "That text is no longer here. Choose again."}
    )
    replacement = forms.CharField(max_length=MAX_PENALTY, widget=forms.TextInput({"class": "vTextField"}))

    def __init__(self, data: Any, terms: Terms, may_change_plans: bool) -> None:
        super().__init__(data)
        self.may_change_plans = may_change_plans
        penalty = self.fields["penalty"]
        assert isinstance(penalty, forms.ChoiceField)
        penalty.choices = [(words, f"{suit.capitalize()}: {words}") for suit, words in terms.penalties.items()]

    def clean_penalty(self) -> str:
        penalty: str = self.cleaned_data["penalty"]
        if not self.may_change_plans and (plan := PunishmentPlan.objects.filter(moderation.holding(penalty)).first()):
            raise forms.ValidationError(f"The plan “{plan}” has this text. Ask an admin who may change plans.")
        return penalty

    def clean_replacement(self) -> str:
        replacement = text.clean(self.cleaned_data["replacement"])
        if not replacement or replacement == self.cleaned_data.get("penalty"):
            raise forms.ValidationError("Write a new text to show in its place.")
        return replacement


@admin.register(Terms)
class TermsAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "written_by", "spades", "hearts", "diamonds", "clubs")
    fields = (*list_display, "latest_games")
    search_fields = tuple(Suit)
    search_help_text = "Any part of a penalty's text."
    ordering = ("-created_at",)
    sortable_by = ()

    @admin.display(description="plan")
    def written_by(self, terms: Terms) -> str:
        return terms.plan_id or "Host-written"

    def latest_games(self, terms: Terms) -> str:
        latest = terms.games.order_by("-created_at").values_list("id", flat=True)[:10]
        return format_html_join(", ", "{}", ([game_link(game_id)] for game_id in latest)) or "None"

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Terms], search_term: str
    ) -> tuple[QuerySet[Terms], bool]:
        """Looks for the phrase as a whole, where Django would look for each word."""
        if phrase := text.clean(search_term)[:MAX_PENALTY]:
            queryset = queryset.filter(Q(*((f"{suit}__icontains", phrase) for suit in Suit), _connector=Q.OR))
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
            "title": "Replace a penalty",
            "opts": self.opts,
            "original": terms,
            "form": form,
            "media": self.media,
        }
        context |= {"latest_games": self.latest_games(terms), **self.admin_site.each_context(request)}
        return TemplateResponse(request, "admin/games/terms/replace.html", context)

    def _replace(self, request: HttpRequest, terms: Terms, penalty: str, replacement: str) -> None:
        """The log names the suit and never the text, or it would be one more place that shows it."""
        suits = " and ".join(suit for suit, words in terms.penalties.items() if words == penalty)
        done = f"Replaced the penalty for {suits}"
        with transaction.atomic():
            self.log_change(request, terms, f"{done}.")  # first, as the replacement may be cut short
            for plan in PunishmentPlan.objects.filter(moderation.holding(penalty)):
                moderation.reword(plan, penalty, replacement)
                self.log_change(request, plan, "Replaced a penalty's text.")
        games = moderation.replace_penalty(terms, penalty, replacement)
        messages.success(request, f"{done} in {games} game{pluralize(games)}.")
