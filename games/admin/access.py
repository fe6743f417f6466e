"""What staff may do, and the log of what they did."""

from collections import defaultdict
from typing import Any

from django import forms
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.views.main import ChangeList
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from games.admin.account_forms import cleaned_line
from games.admin.base import Guarded, Records
from games.admin.exporting import Exportable
from games.admin.log_entries import in_words

admin.site.unregister(Group)

_MAY = {"view": _("Can view"), "add": _("Can add"), "change": _("Can change"), "delete": _("Can delete")}


class Permissions(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, permission: Permission) -> str:
        """Its stored name is English."""
        action = _MAY.get(permission.codename.partition("_")[0], permission.name)
        return f"{capfirst(permission.content_type.name)}: {action}"


@admin.register(Group)
class Groups(Guarded, GroupAdmin):
    search_fields = ()
    filter_horizontal = ()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The groups alone. Django would list each row that ties one to a permission or a member, in English."""
        return [str(group) for group in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        """Only the permissions that open a page."""
        with_a_page = ContentType.objects.get_for_models(*filter(self.admin_site.is_registered, apps.get_models()))
        permissions = Permission.objects.filter(content_type__in=with_a_page.values()).select_related("content_type")
        return Permissions(permissions, label=capfirst(db_field.verbose_name), required=False)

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
        """The log stores no player's name, and other names in their writer's language. So the page looks them up."""
        changelist = super().get_changelist_instance(request)
        by_model = defaultdict(list)
        for entry in changelist.result_list:
            model = entry.content_type and entry.content_type.model_class()
            if model and entry.object_id is None:
                exported = self.admin_site.get_model_admin(model)
                assert isinstance(exported, Exportable)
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
