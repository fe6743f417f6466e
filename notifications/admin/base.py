from typing import Any, ClassVar

from django.http import HttpRequest

from players.models import Player
from vatra_service.admin.base import BaseAdmin


class ForSuperusers(BaseAdmin):
    """A webhook is told of private games, so no group can be given these pages."""

    class Media:
        css: ClassVar = {"all": ["admin/webhooks.css"]}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, Player) and request.user.is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)
