from rest_framework.permissions import SAFE_METHODS, BasePermission, IsAuthenticatedOrReadOnly
from rest_framework.request import Request

from players import problems
from players.models import AccessPolicy


class SignedIn(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        if not request.user:
            raise problems.sign_in_first()
        return True


class SignedInOrReading(IsAuthenticatedOrReadOnly):
    """Anyone may read, unless the server requires a login."""

    def has_permission(self, request: Request, view: object) -> bool:
        if not request.user and (request.method not in SAFE_METHODS or AccessPolicy.current().login_required):
            raise problems.sign_in_first()
        return True
