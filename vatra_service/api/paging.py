"""Keyset pagination. Unlike with offsets, following `next` yields each item once even while new ones arrive."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import ValidationError
from django.db.models import Field, Model, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from vatra_service.api import problems
from vatra_service.api.inputs import Clamped, Query
from vatra_service.api.shapes import Shape
from vatra_service.api.views import ApiView, base_url

Row = TypeVar("Row", bound=Model)
Item = TypeVar("Item")


class PageQuery(Query):
    limit = Clamped(100, min_value=1, default=25, help_text="Items on a page. More than 100 counts as 100.")
    cursor = serializers.CharField(
        required=False, help_text="Where the page begins. Do not set it yourself: follow `next`."
    )


@cache
def page_of(item: type) -> type[Shape]:
    """The shape of a list of these items."""
    fields = [("results", list[item]), ("next", str | None)]  # type: ignore[valid-type]
    return msgspec.defstruct(f"{item.__name__}Page", fields, bases=(Shape,))  # type: ignore[return-value]


def page(
    view: ApiView, rows: QuerySet[Row], order: Sequence[str], show: Callable[[list[Row]], Sequence[Any]]
) -> dict[str, Any]:
    """One page of `rows`. `order` names fields of the model, and must leave no ties."""
    query = view.query(PageQuery)
    if "cursor" in query:
        rows = rows.filter(_after(order, _read_cursor(query["cursor"], rows.model, order)))
    found = list(rows.order_by(*order)[: query["limit"] + 1])
    shown = found[: query["limit"]]
    return {"results": show(shown), "next": _link(view, key_of(shown[-1], order)) if len(found) > len(shown) else None}


def page_of_sorted(
    view: ApiView, items: Sequence[Item], key: Callable[[Item], tuple[int, ...]], show: Callable[[Sequence[Item]], Any]
) -> dict[str, Any]:
    """One page of a list in memory. `items` must be sorted by `key`, with no ties."""
    after, limit = sorted_page_wanted(view)
    start = bisect_right(items, after, key=key)
    shown = items[start : start + limit]
    return {"results": show(shown), "next": _link(view, key(shown[-1])) if start + len(shown) < len(items) else None}


def sorted_page_wanted(view: ApiView) -> tuple[tuple[int, ...], int]:
    """The key after which `page_of_sorted` will begin, and its limit."""
    query = view.query(PageQuery)
    if "cursor" not in query:
        return (), query["limit"]
    with _reading_a_cursor():
        return msgspec.json.decode(urlsafe_b64decode(query["cursor"]), type=tuple[int, ...]), query["limit"]


def _link(view: ApiView, key: Sequence[Any]) -> str:
    parameters = view.request.query_params.copy()
    parameters["cursor"] = urlsafe_b64encode(msgspec.json.encode(key)).decode()
    return f"{base_url(view.request)}{view.request.path}?{parameters.urlencode()}"


def in_batches(rows: QuerySet[Row], order: Sequence[str], size: int = 200) -> Iterator[list[Row]]:
    """All of `rows`, with one query a batch and no cursor held in between."""
    ordered = rest = rows.order_by(*order)
    while batch := list(rest[:size]):
        yield batch
        rest = ordered.filter(_after(order, key_of(batch[-1], order)))


def key_of(row: Model, order: Sequence[str]) -> list[Any]:
    return [getattr(row, name.removeprefix("-")) for name in order]


def _after(order: Sequence[str], key: Sequence[Any]) -> Q:
    """The rows that come after `key`."""
    name, direction = order[0].removeprefix("-"), "lt" if order[0].startswith("-") else "gt"
    strictly = Q((f"{name}__{direction}", key[0]))
    if len(order) == 1:
        return strictly
    # The first condition is redundant, but it lets the database use an index.
    return Q((f"{name}__{direction}e", key[0])) & (strictly | _after(order[1:], key[1:]))


def _read_cursor(cursor: str, model: type[Model], order: Sequence[str]) -> list[Any]:
    with _reading_a_cursor():
        values = msgspec.json.decode(urlsafe_b64decode(cursor), type=list[str | int | float])
        return [_read_key(model, name.removeprefix("-"), value) for name, value in zip(order, values, strict=True)]


@contextmanager
def _reading_a_cursor() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, OverflowError, ValidationError, msgspec.DecodeError):
        raise problems.invalid("cursor", _("Use the `next` link as it was given.")) from None


def _read_key(model: type[Model], name: str, value: str | int | float) -> Any:
    field = model._meta.get_field(name)
    assert isinstance(field, Field)
    key = field.to_python(value)
    field.run_validators(key)
    if isinstance(key, datetime):
        return key.astimezone(UTC)
    return key
