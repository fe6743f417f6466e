"""Form fields that clean what staff type, as the API cleans what players send."""

from typing import Any

from django import forms
from django.db import models

from vatra_service.common import text


class CleanedCharField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return text.clean(super().to_python(value) or "")


def cleaning_options(column: "models.Field[Any, Any]") -> dict[str, Any]:
    """The options that make a free-text column's form field clean what is typed."""
    return {"form_class": CleanedCharField} if type(column) is models.CharField else {}
