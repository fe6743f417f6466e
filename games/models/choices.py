"""Columns and constraints made from the rules' own enums."""

from collections.abc import Iterable

from django.db.models import CheckConstraint, Q


def choices(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(str(value), value.capitalize()) for value in values]


def among(field: str, values: Iterable[str]) -> Q:
    return Q((f"{field}__in", sorted(map(str, values))))


def known(field: str, values: Iterable[str]) -> CheckConstraint:
    return CheckConstraint(condition=among(field, values), name=f"%(class)s_{field}_is_known")
