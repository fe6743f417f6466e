"""What every admin page shares."""

from functools import cached_property
from typing import Any

import django_stubs_ext
from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

django_stubs_ext.monkeypatch()

COUNT_AT_MOST = 10_000


def capped_count(rows: QuerySet[Any]) -> int:
    """Counting every row would make a page slower with every game that is played."""
    return rows.order_by().values("pk")[:COUNT_AT_MOST].count()


class CappedPaginator(Paginator[Any]):
    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return capped_count(self.object_list)


class Records(admin.ModelAdmin[Any]):
    """A long list of rows that nobody adds or deletes by hand."""

    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
