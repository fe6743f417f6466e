"""What staff may do, and the log of what they did."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.views.main import ChangeList
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.http import HttpRequest
from django.utils.html import format_html

from games.admin.account_forms import cleaned_line
from games.admin.base import Guarded, Records
from players.models import Player

admin.site.unregister(Group)


@admin.register(Group)
class Groups(Guarded, GroupAdmin):
    search_fields = ()

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **cleaned_line(db_field), **options)


@admin.register(LogEntry)
class Log(Records):
    list_display = ("action_time", "staff", "subject", "change")
    fields = list_display
    list_display_links = None
    list_select_related = ("user", "content_type")
    ordering = ("-id",)
    sortable_by = ()

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        """The log stores no player's name, so the page looks up the present ones."""
        changelist = super().get_changelist_instance(request)
        player_type = ContentType.objects.get_for_model(Player)
        entries = [entry for entry in changelist.result_list if entry.content_type_id == player_type.pk]
        players = {str(each.pk): each for each in Player.objects.filter(pk__in=[e.object_id for e in entries])}
        for entry in entries:
            entry.object_repr = str(players.get(entry.object_id, entry.object_repr))
        return changelist

    def staff(self, entry: LogEntry) -> str:
        return str(entry.user)

    def subject(self, entry: LogEntry) -> str:
        url = None if entry.is_deletion() else entry.get_admin_url()
        return format_html('<a href="{}">{}</a>', url, entry.object_repr) if url else entry.object_repr

    def change(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()
