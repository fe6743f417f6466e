"""What every admin page shares."""

from functools import cached_property
from typing import Any

import django_stubs_ext
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from games.admin.log_entries import in_words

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


class Guarded(admin.ModelAdmin[Any]):
    """Takes from a request only what its pages offer. Each of its list filters says which parameters it `reads`."""

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter by any column, and so give away a password's hash or who holds a card."""
        filters: Any = self.list_filter
        return any(each.reads(lookup) for each in filters)

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        try:
            for selected in request.POST.getlist(ACTION_CHECKBOX_NAME):
                self.opts.pk.run_validators(self.opts.pk.to_python(selected))
        except ValidationError:
            messages.error(request, _("Those are not rows of this list. Tick them again."))
            return None
        return super().response_action(request, queryset)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        response = super().history_view(request, object_id, extra_context)
        for entry in getattr(response, "context_data", {}).get("action_list", ()):
            entry.change_message = in_words(entry)
        return response


class Records(Guarded):
    """A long list of rows that nobody adds or deletes by hand."""

    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
