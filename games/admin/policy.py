"""What the server allows. A table has its own copy of its terms, so nothing here reaches a game under way."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.admin.account_forms import cleaned_line
from games.admin.base import Guarded, Records
from games.models import PunishmentPlan, TermsPolicy
from players.models import AccessPolicy


def _hold(plan: PunishmentPlan) -> PunishmentPlan:
    """Keeps a plan from being withdrawn and made the default at the same moment."""
    return PunishmentPlan.objects.select_for_update(no_key=True).get(pk=plan.pk)


class PlanForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_slug(self) -> str:
        return str(self.cleaned_data["slug"]).lower()  # the API reads it in any case

    def clean_withdrawn(self) -> bool:
        withdrawn: bool = self.cleaned_data["withdrawn"]
        if withdrawn and self.instance.pk and _hold(self.instance).slug == TermsPolicy.current().default_plan_id:
            raise forms.ValidationError("This is the default plan. Choose another in the terms policy first.")
        return withdrawn


@admin.register(PunishmentPlan)
class Plans(Guarded):
    form = PlanForm
    fields = ("name", "slug", "spades", "hearts", "diamonds", "clubs", "contact", "withdrawn")
    list_display = ("name", "slug", "contact", "offered")
    ordering = ("withdrawn", "name")

    @admin.display(boolean=True, ordering="-withdrawn")
    def offered(self, plan: PunishmentPlan) -> bool:
        return not plan.withdrawn

    def get_readonly_fields(self, request: HttpRequest, obj: PunishmentPlan | None = None) -> tuple[str, ...]:
        return ("slug",) if obj else ()

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **cleaned_line(db_field), **options)

    def has_delete_permission(self, request: HttpRequest, obj: PunishmentPlan | None = None) -> bool:
        return False

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return to_field == "id"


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
        help_text="For a table whose host chooses none.",
    )

    def clean_default_plan(self) -> PunishmentPlan:
        plan = _hold(self.cleaned_data["default_plan"])
        if plan.withdrawn:
            raise forms.ValidationError("That plan has just been withdrawn.")
        return plan


@admin.register(TermsPolicy)
class PolicyOnTerms(Policy):
    form = TermsPolicyForm
