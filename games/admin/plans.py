"""The plans that a host chooses from, and their texts in each language."""

from itertools import product
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AdminTextInputWidget
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from games.admin.display import every_penalty
from games.models import PunishmentPlan, TermsPolicy
from games.rules.cards import Suit
from vatra_service.admin.base import BaseAdmin
from vatra_service.admin.fields import CleanedCharField, cleaning_options
from vatra_service.common import languages

_TEXTS = ("name", *(suit.value for suit in Suit))
_HOW_TO_TRANSLATE = _(
    "Where one is empty, players read the main text. "
    "Changing a main text clears its translations, unless they are changed with it."
)


def _box(language: str, field: str) -> str:
    return f"{field}_{language}"


def _box_like(field: str) -> forms.Field:
    column: Any = PunishmentPlan._meta.get_field(field)
    return CleanedCharField(
        label=column.verbose_name, max_length=column.max_length, required=False, widget=AdminTextInputWidget
    )


class PlanForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._before = self.instance.translated
        for language, texts in self._before.items():
            self.initial.update({_box(language, field): text for field, text in texts.items()})

    def save(self, commit: bool = True) -> Any:
        edited = set(self.changed_data)
        translated = {
            language: {field: text for field, text in own.items() if field not in edited}
            for language, own in self._before.items()
        }
        for language, field in product(languages.besides_english(), _TEXTS):
            if (box := _box(language, field)) in edited:
                translated.setdefault(language, {})[field] = self.cleaned_data[box]
        self.instance.translated = translated
        return super().save(commit)

    def clean_slug(self) -> str:
        return str(self.cleaned_data["slug"]).lower()  # the API reads it in any case

    def clean_contact(self) -> bool:
        contact: bool = self.cleaned_data["contact"]
        policy = TermsPolicy.current()
        if contact and policy.no_contact and self.instance.slug == policy.default_plan_id:
            raise forms.ValidationError(_("This is the default plan. Choose another in the terms policy first."))
        return contact

    def clean_withdrawn(self) -> bool:
        withdrawn: bool = self.cleaned_data["withdrawn"]
        if withdrawn and self.instance.slug == TermsPolicy.current().default_plan_id:
            raise forms.ValidationError(_("This is the default plan. Choose another in the terms policy first."))
        return withdrawn


@admin.register(PunishmentPlan)
class Plans(BaseAdmin):
    list_display = ("shown_name", "slug", "contact", "on_screen", "offered")

    @admin.display(description=_("Name"), ordering="name")
    def shown_name(self, plan: PunishmentPlan) -> str:
        return str(plan)

    @admin.display(description=_("Penalties"))
    def penalties(self, plan: PunishmentPlan) -> str:
        return every_penalty(plan)

    def get_queryset(self, request: HttpRequest) -> QuerySet[PunishmentPlan]:
        allowed = TermsPolicy.current().allowed_plans().filter(pk=OuterRef("pk"))
        return PunishmentPlan.objects.annotate(allowed=Exists(allowed)).order_by("-allowed", "name")

    @admin.display(description=_("Offered"), ordering="-allowed")
    def offered(self, plan: Any) -> StrPromise:
        if plan.allowed:
            return _("Yes")
        return _("No: it is withdrawn") if plan.withdrawn else _("No: “No physical contact” is on")

    def get_fieldsets(self, request: HttpRequest, obj: PunishmentPlan | None = None) -> Any:
        flags = ("contact", "on_screen", "withdrawn", *(("offered",) if obj else ()))
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ("shown_name", "slug", "penalties", *flags)})]
        translations = [
            (
                languages.name_of(each),
                {"fields": [_box(each, field) for field in _TEXTS], "description": _HOW_TO_TRANSLATE},
            )
            for each in languages.besides_english()
        ]
        return [(None, {"fields": ("name", "slug", *_TEXTS[1:], *flags)}), *translations]

    def get_form(
        self, request: HttpRequest, obj: PunishmentPlan | None = None, change: bool = False, **options: Any
    ) -> Any:
        boxes = {_box(each, field): _box_like(field) for each in languages.besides_english() for field in _TEXTS}
        return super().get_form(request, obj, change, **options | {"form": type("PlanForm", (PlanForm,), boxes)})

    def get_readonly_fields(self, request: HttpRequest, obj: PunishmentPlan | None = None) -> tuple[str, ...]:
        return ("slug", "offered") if obj else ()

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **cleaning_options(db_field), **options)

    def has_delete_permission(self, request: HttpRequest, obj: PunishmentPlan | None = None) -> bool:
        return False

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return to_field == "id"
