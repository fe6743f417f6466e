"""Which terms the server allows. A table has its own copy, so nothing here reaches a game that has started."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.models import PunishmentPlan, TermsPolicy
from vatra_service.admin.base import SingletonAdmin
from vatra_service.db import locks


class TermsPolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    default_plan = forms.ModelChoiceField(
        PunishmentPlan.objects.none(),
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
        default_plan = self.fields["default_plan"]
        assert isinstance(default_plan, forms.ModelChoiceField)
        default_plan.queryset = self.instance.allowed_plans().order_by("name")
        if self.instance.no_contact:
            default_plan.help_text = _("For a table whose host chooses none. Only plans without contact are offered.")
            self.fields["custom_penalties"].help_text = _(
                "Has no effect while “No physical contact” is on: no host may write penalties."
            )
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
        """When staff forbid contact, a default plan that has contact is replaced by one that has none."""
        plan = self.cleaned_data.get("default_plan")
        if plan and plan.contact and self.cleaned_data.get("no_contact"):
            offered = TermsPolicy(no_contact=True).allowed_plans()
            harmless = offered.filter(slug="gentle").first() or offered.first()
            if harmless is None:
                raise forms.ValidationError(_("Every plan that is offered has contact. Add one without it first."))
            self.cleaned_data["default_plan"] = harmless
        return super().clean()


@admin.register(TermsPolicy)
class PolicyOnTerms(SingletonAdmin):
    form = TermsPolicyForm
    fields = ("no_contact", "default_plan", "quick_plan", "custom_penalties")

    def save_model(self, request: HttpRequest, obj: TermsPolicy, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if obj.default_plan_id != form.data["default_plan"]:
            messages.info(
                request, _("The default plan is now “%(plan)s”, as it has no contact.") % {"plan": obj.default_plan}
            )
