"""Columns and constraints made from the rules' own enums."""

from collections.abc import Iterable

from django.db.models import CheckConstraint, Q
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

_LABELS = {
    "lobby": _("Lobby"),
    "passing": _("Passing"),
    "reacting": _("Reacting"),
    "paused": _("Paused"),
    "naming": _("Naming"),
    "revealing": _("Revealing"),
    "finished": _("Finished"),
    "aborted": _("Aborted"),
    "private": _("Private"),
    "public": _("Public"),
    "easy": _("Easy"),
    "normal": _("Normal"),
    "hard": _("Hard"),
    "last": _("Last"),
    "missed": _("Missed"),
    "blocked": _("Blocked"),
    "outage": _("Outage"),
    "owed": _("Owed"),
    "served": _("Served"),
    "forgiven": _("Forgiven"),
}


def choices(values: Iterable[str]) -> list[tuple[str, StrPromise]]:
    return [(str(value), _LABELS[value]) for value in values]


def among(field: str, values: Iterable[str]) -> Q:
    return Q((f"{field}__in", sorted(map(str, values))))


def known(field: str, values: Iterable[str]) -> CheckConstraint:
    return CheckConstraint(condition=among(field, values), name=f"%(class)s_{field}_is_known")
