from typing import Any, ClassVar

from django.http import HttpRequest

from vatra_service.admin.base import LongListAdmin


class ReadOnlyAdmin(LongListAdmin):
    """Rows that are never edited field by field."""

    class Media:
        css: ClassVar = {"all": ["admin/games/read_only.css"]}

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and super().has_change_permission(request)
