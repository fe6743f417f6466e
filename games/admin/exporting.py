"""Lists that can be downloaded."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.admin.options import IncorrectLookupParameters, get_content_type_for_model
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django_stubs_ext import StrPromise

from vatra_service.admin.base import LongListAdmin
from vatra_service.api.spreadsheets import SEPARATORS


class LogsExports(LongListAdmin):
    export_title: ClassVar[StrPromise]  # the subject of its entries in the log

    def log_export(self, request: HttpRequest, message: str) -> None:
        LogEntry.objects.create(
            user_id=str(request.user.pk),
            content_type=get_content_type_for_model(self.model),
            object_repr=str(self.export_title),
            action_flag=CHANGE,
            change_message=message,
        )


class Exportable(LogsExports):
    """As a spreadsheet."""

    change_list_template = "admin/exportable_list.html"
    spreadsheet: ClassVar[Callable[[QuerySet[Any], str], HttpResponseBase]]

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_export"
        return [path("export/", self.admin_site.admin_view(self.export_list), name=name), *super().get_urls()]

    def export_list(self, request: HttpRequest) -> Any:
        """Every row that the list's filters let through, on all of its pages."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        filters = request.GET.copy()
        separator = filters.pop("separator", [""])[-1].strip().lower() or "comma"
        request.GET = filters  # type: ignore[assignment]
        if separator not in SEPARATORS:
            values = {"name": "separator", "choices": ", ".join(SEPARATORS)}
            messages.error(request, _("“%(name)s” must be one of: %(choices)s.") % values)
        else:
            try:
                return self.export_rows(request, self.get_changelist_instance(request).queryset, separator)
            except IncorrectLookupParameters:
                pass
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def export_rows(self, request: HttpRequest, rows: QuerySet[Any], separator: str = "comma") -> HttpResponseBase:
        self.log_export(request, gettext_noop("Exported as CSV."))
        return type(self).spreadsheet(rows, separator)
