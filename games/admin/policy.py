"""What the server allows. A table has its own copy of its terms, so nothing here reaches a game that has started."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from games.admin.base import Records
from games.models import PunishmentPlan, TermsPolicy
from players.models import AccessPolicy
from vatra_service.db import locks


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


@admin.register(AccessPolicy)
class PolicyOnAccess(Policy):
    fields = ("who_gets_in", "registration", "guests", "members_only", "login_required")
    readonly_fields = ("who_gets_in",)

    @admin.display(description=_("As saved"))
    def who_gets_in(self, policy: AccessPolicy) -> str:
        closed = _("Only people with an account can read more than their own games.")
        reading = closed if policy.login_required else _("Anyone can read about the accounts that are not private.")
        return f"{_who_plays(policy)} {reading}"


def _who_plays(policy: AccessPolicy) -> StrPromise:
    if policy.admits_guests:
        if policy.registration:
            return _("Anyone can play, as a guest or with an account that they make.")
        return _("Anyone can play as a guest. Only staff make accounts.")
    if policy.members_only:
        if policy.registration:
            return _("Anyone can make an account and play. Guests cannot.")
        return _("Only members can play, with accounts that staff make.")
    if policy.registration:
        return _("Anyone can make an account and play, and the guests who are here already can stay.")
    return _("Only members can play, and the guests who are here already.")


class TermsPolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    default_plan = forms.ModelChoiceField(
        PunishmentPlan.objects.filter(withdrawn=False).order_by("name"),
        to_field_name="slug",
        empty_label=None,
        label=_("Default plan"),
        help_text=_("For a table whose host chooses none."),
    )

    quick_plan = forms.ModelChoiceField(
        PunishmentPlan.objects.filter(withdrawn=False, contact=False).order_by("name"),
        to_field_name="slug",
        empty_label=None,
        required=False,
        label=_("Plan for strangers"),
        help_text=_("For the tables of “Play with strangers”. Only plans without contact are offered."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        in_use = self.instance.plan_for_quick_tables()
        self.initial["quick_plan"] = in_use and in_use.slug

    def clean_default_plan(self) -> PunishmentPlan:
        """Locks every plan, as `clean` may choose another, and none may be withdrawn while it is made the default."""
        plans = locks.lock(PunishmentPlan, PunishmentPlan.objects.values_list("pk", flat=True))
        plan = plans[plans.index(self.cleaned_data["default_plan"])]
        if plan.withdrawn:
            raise forms.ValidationError(_("That plan has just been withdrawn."))
        return plan

    def clean(self) -> dict[str, Any] | None:
        """The switch is enough by itself: a default with contact gives way to one without."""
        plan = self.cleaned_data.get("default_plan")
        if plan and plan.contact and self.cleaned_data.get("no_contact"):
            offered = TermsPolicy(no_contact=True).allowed_plans()
            harmless = offered.filter(slug="gentle").first() or offered.first()
            if harmless is None:
                raise forms.ValidationError(_("Every plan that is offered has contact. Add one without it first."))
            self.cleaned_data["default_plan"] = harmless
        return super().clean()


@admin.register(TermsPolicy)
class PolicyOnTerms(Policy):
    form = TermsPolicyForm
    fields = ("no_contact", "default_plan", "quick_plan", "custom_penalties")

    def save_model(self, request: HttpRequest, obj: TermsPolicy, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if obj.default_plan_id != form.data["default_plan"]:
            messages.info(
                request, _("The default plan is now “%(plan)s”, as it has no contact.") % {"plan": obj.default_plan}
            )
