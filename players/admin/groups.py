"""What staff may do."""

from typing import Any

from django import forms
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from vatra_service.admin.base import BaseAdmin
from vatra_service.admin.fields import cleaning_options

admin.site.unregister(Group)

_MAY = {"view": _("Can view"), "add": _("Can add"), "change": _("Can change"), "delete": _("Can delete")}


class Permissions(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, permission: Permission) -> str:
        """Its stored name is English."""
        action = _MAY.get(permission.codename.partition("_")[0], permission.name)
        return f"{capfirst(permission.content_type.name)}: {action}"


@admin.register(Group)
class Groups(BaseAdmin, GroupAdmin):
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
        return super().formfield_for_dbfield(db_field, request, **cleaning_options(db_field), **options)
