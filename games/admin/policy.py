"""What the server allows. A table has its own copy of its terms, so nothing here reaches a game under way."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games.admin.base import Records
from games.admin.plans import hold
from games.models import PunishmentPlan, TermsPolicy
from players.models import AccessPolicy


@admin.register(AccessPolicy)
class Policy(Records):
    """A table of one row, which opens without a list."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", self.model.current().pk)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        policy = self.model.current()
        return policy if object_id == str(policy.pk) else None

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        page = {"subtitle": None, "show_save_and_continue": False}
        return super().render_change_form(request, context | page, *args, **kwargs)


class TermsPolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    default_plan = forms.ModelChoiceField(
        PunishmentPlan.objects.filter(withdrawn=False).order_by("name"),
        to_field_name="slug",
        empty_label=None,
        label=_("Default plan"),
        help_text=_("For a table whose host chooses none."),
    )

    def clean_default_plan(self) -> PunishmentPlan:
        plan = hold(self.cleaned_data["default_plan"])
        if plan.withdrawn:
            raise forms.ValidationError(_("That plan has just been withdrawn."))
        return plan


@admin.register(TermsPolicy)
class PolicyOnTerms(Policy):
    form = TermsPolicyForm
