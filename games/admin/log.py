"""The log of what staff did."""

from collections import defaultdict
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.views.main import ChangeList
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from games.admin.exporting import LogsExports
from vatra_service.admin.base import LongListAdmin
from vatra_service.admin.log_entries import in_words


@admin.register(LogEntry)
class Log(LongListAdmin):
    list_display = ("action_time", "staff", "subject", "change")
    fields = list_display
    list_display_links = None
    list_select_related = ("user", "content_type")
    ordering = ("-id",)
    sortable_by = ()

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        """The log stores no player's name, and other names in their writer's language. So the page looks them up."""
        changelist = super().get_changelist_instance(request)
        by_model = defaultdict(list)
        for entry in changelist.result_list:
            model = entry.content_type and entry.content_type.model_class()
            if model and entry.object_id is None:
                exported = self.admin_site.get_model_admin(model)
                assert isinstance(exported, LogsExports)
                entry.object_repr = str(exported.export_title)
            elif model:
                by_model[model].append(entry)
        for model, entries in by_model.items():
            present = {str(row.pk): row for row in model.objects.filter(pk__in=[each.object_id for each in entries])}
            for entry in entries:
                entry.object_repr = str(present.get(entry.object_id, entry.object_repr))
        return changelist

    @admin.display(description=_("Staff"))
    def staff(self, entry: LogEntry) -> str:
        return str(entry.user)

    @admin.display(description=_("Subject"))
    def subject(self, entry: LogEntry) -> str:
        url = None if entry.is_deletion() else entry.get_admin_url()
        return format_html('<a href="{}">{}</a>', url, entry.object_repr) if url else entry.object_repr

    @admin.display(description=_("Change"))
    def change(self, entry: LogEntry) -> str:
        return in_words(entry) or entry.get_action_flag_display()
