"""The replacing of an offensive name of a table."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, ngettext

from games.models import Game
from games.models.game import MAX_NAME
from games.services import moderation
from vatra_service.admin.base import capped_count
from vatra_service.admin.fields import CleanedCharField


class NameForm(forms.Form):
    # A page that has gone stale must not replace the name that a colleague has just given.
    name = forms.CharField(widget=forms.HiddenInput, strip=False, required=False)
    replacement = CleanedCharField(
        label=_("Replacement"), max_length=MAX_NAME, widget=forms.TextInput({"class": "vTextField"})
    )

    def clean_replacement(self) -> str:
        replacement: str = self.cleaned_data["replacement"]
        if replacement == self.initial["name"]:
            raise forms.ValidationError(_("Write a new text to show in its place."))
        return replacement


def replace_name(model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, game: Game) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = NameForm(posted, initial={"name": game.name})
    if posted and posted.get("name") != game.name:
        messages.warning(request, _("The name has been replaced already."))
    elif form.is_valid():
        _replace(model_admin, request, game, form.cleaned_data["replacement"])
    else:
        context = {
            "title": _("Replace a table's name"),
            "opts": model_admin.opts,
            "game": game,
            "form": form,
            "count": capped_count(Game.objects.filter(name=game.name)),
        }
        return TemplateResponse(
            request, "admin/games/game/name.html", model_admin.admin_site.each_context(request) | context
        )
    return redirect("admin:games_game_change", game.pk)


def _replace(model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, game: Game, replacement: str) -> None:
    """The log has neither name, or it would be one more place that shows the old one."""
    logged = gettext_noop("Replaced the name.")
    model_admin.log_change(request, game, logged)  # first, as the replacement may be cut short
    for renamed in moderation.rename_namesakes(game.name, replacement):
        model_admin.log_change(request, renamed, logged)
    count = moderation.replace_name(game, replacement)
    done = ngettext("Replaced the name of %(count)s table.", "Replaced the name of %(count)s tables.", count)
    messages.success(request, done % {"count": count})
