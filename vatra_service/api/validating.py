"""Validates input with a serializer, and turns its errors into a problem with `params` such as the limit."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import ValidationError
from rest_framework.fields import ListField

from vatra_service.api import problems
from vatra_service.api.inputs import Body, Query
from vatra_service.api.problems import FieldError, Params

# Maps DRF's error code, which also names the field's attribute that holds the limit, to our name in `params`.
_LIMITS = {"min_length": "least", "min_value": "least", "max_length": "most", "max_value": "most"}


def validated(form: type[Body | Query], data: Any) -> dict[str, Any]:
    if form is Body and data == {}:
        return {}
    if data is None:
        raise problems.invalid("body", _("Send a JSON object."))
    serializer = _serializer(form, get_language())
    try:
        return dict(serializer.run_validation(data))
    except ValidationError as error:
        raise problems.InvalidFields(list(_field_errors(error.detail, serializer))) from None


def checked_key(key: str | None, field: str) -> str | None:
    """Validates an idempotency key."""
    if key is not None and (not 1 <= len(key) <= 255 or "\0" in key):
        raise problems.invalid(field, _("Use 1 to 255 characters."))
    return key


@cache
def _serializer(form: type[Body | Query], language: str) -> Body | Query:
    """Serializers are cached, because making one copies all its fields and takes far longer than using it.

    Each language has its own, because a field translates its limits' messages only once.
    """
    return form()


def _field_errors(detail: Any, field: Any, path: str = "") -> Iterator[FieldError]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            inner_path = path if path and name == "body" else f"{path}.{name}".removeprefix(".")
            yield from _field_errors(inner, _part_of(field, name), inner_path)
    elif isinstance(detail, list):
        for inner in detail:
            yield from _field_errors(inner, field, path)
    else:
        yield FieldError(path or "body", str(detail), _params(detail.code, field))


def _part_of(field: Any, name: str | int) -> Any:
    return field.child if isinstance(field, ListField) else field.fields.get(name, field)


def _params(code: str, field: Any) -> Params:
    if code == "unknown":
        return {"fields": list(field.fields)}
    if code == "invalid_choice":
        return {"choices": list(field.choices)}
    return {_LIMITS[code]: getattr(field, code)} if code in _LIMITS else {}
