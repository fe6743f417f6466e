"""Serializers and fields that parse what clients send."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail
from rest_framework.fields import empty

from vatra_service.common import text, zones
from vatra_service.common.languages import fill

_MOST_NAMED_UNKNOWN_FIELDS = 10  # a body can hold thousands, and a move's body is read on the event loop


class Query(serializers.Serializer[Any]):
    """A query string. Unknown and empty parameters are ignored."""


class Body(serializers.Serializer[Any]):
    """A JSON object. An unknown field is an error, so that a typo is never ignored."""

    default_error_messages = dict.fromkeys(("invalid", "null"), _("Send a JSON object."))

    def to_internal_value(self, data: Any) -> Any:
        errors: dict[str, Any] = {}
        if isinstance(data, Mapping):
            unknown = (name for name in data if name not in self.fields)
            errors = {name: [self._unknown_field()] for name in islice(unknown, _MOST_NAMED_UNKNOWN_FIELDS)}
        try:
            values = super().to_internal_value(data)
        except serializers.ValidationError as error:
            assert isinstance(error.detail, dict)
            raise serializers.ValidationError(errors | error.detail) from None
        if errors:
            raise serializers.ValidationError(errors)
        return values

    def _unknown_field(self) -> ErrorDetail:
        if not self.fields:
            return ErrorDetail(str(_("Unknown field. This route takes none.")))
        return ErrorDetail(fill(_("Unknown field. The fields are: %(fields)s."), {"fields": [*self.fields]}), "unknown")


class Text(serializers.CharField):
    """Text that other people will see."""

    def run_validation(self, data: Any = empty) -> Any:
        return super().run_validation(text.clean(data) if isinstance(data, str) else data)


class Choice(serializers.ChoiceField):
    """A lower-case choice, typed in any case."""

    def to_internal_value(self, data: Any) -> Any:
        choice = self.choice_strings_to_values.get(data.strip().lower()) if isinstance(data, str) else None
        if choice is None:
            sentence = fill(_("Choose one of: %(choices)s."), {"choices": [*self.choices]})
            raise serializers.ValidationError(sentence, "invalid_choice")
        return choice


class BooleanField(serializers.BooleanField):
    """True or false, which may come as text."""

    default_error_messages = {"invalid": _("Use true or false.")}

    def to_internal_value(self, data: Any) -> bool:
        return super().to_internal_value(data.strip() if isinstance(data, str) else data)


class UuidField(serializers.UUIDField):
    """An id. DRF's own field would also take a number or `true` for one."""

    default_error_messages = {"invalid": _("That is not an id.")}

    def to_internal_value(self, data: Any) -> UUID:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data.strip())


class DateBoundField(serializers.CharField):
    """The start or the end of a period, as a time or a plain date."""

    def to_internal_value(self, data: Any) -> Any:
        # A plus sign that was not escaped in the URL arrives as a space.
        typed = re.sub(r"(:[\d.]+) (\d\d(:?\d\d)?)$", r"\1+\2", super().to_internal_value(data).upper())
        try:
            moment = datetime.fromisoformat(typed)
            if len(typed) <= len("2026-12-25"):
                return moment.date()
            return moment.astimezone(UTC) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            raise serializers.ValidationError(
                _("Use a date such as 2026-12-25, or a time such as 2026-12-25T18:00:00Z.")
            ) from None


class ZoneField(serializers.CharField):
    def to_internal_value(self, data: Any) -> Any:
        if zone := zones.named(super().to_internal_value(data)):
            return zone
        raise serializers.ValidationError(_("Use a time zone's name, such as Europe/Zagreb."))


class Period(Query):
    """Turns `since` and `until` into aware datetimes. `since` is inclusive, and `until` is exclusive."""

    since = DateBoundField(required=False, help_text="The start of the period: a time or a date, which is included.")
    until = DateBoundField(
        required=False,
        help_text="The end of the period: a time, which is left out, or a date, whose whole day is included.",
    )
    tz = ZoneField(required=False, help_text="The zone of dates, and of times without an offset. UTC by default.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        zone = attrs.setdefault("tz", UTC)
        if since := attrs.get("since"):
            attrs["since"] = _moment(since, zone)
        if until := attrs.get("until"):
            whole_day = type(until) is date and until < date.max
            attrs["until"] = _moment(until + timedelta(days=whole_day), zone)
            if since and (attrs["since"] >= attrs["until"] if whole_day else attrs["since"] > attrs["until"]):
                raise serializers.ValidationError({"until": _("The period ends before it begins.")})
        return attrs


def _moment(bound: date, zone: tzinfo) -> datetime:
    moment = bound if isinstance(bound, datetime) else datetime.combine(bound, time.min)
    try:
        return moment if moment.tzinfo else moment.replace(tzinfo=zone).astimezone(UTC)
    except OverflowError:  # within hours of either end of the calendar
        return moment.replace(tzinfo=UTC)


class Clamped(serializers.IntegerField):
    """An integer that is lowered to `ceiling`, and not refused, if it is larger."""

    def __init__(self, ceiling: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ceiling = ceiling

    def to_internal_value(self, data: Any) -> int:
        return min(super().to_internal_value(data), self.ceiling)
