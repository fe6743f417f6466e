from django.utils.translation import gettext_lazy as _
from rest_framework.permissions import SAFE_METHODS, BasePermission, IsAuthenticatedOrReadOnly
from rest_framework.request import Request

from players import problems
from players.api.authentication import is_shut_out, reader_of
from players.models import AccessPolicy
from players.privacy import Clearance
from vatra_service.api.problems import NOT_ALLOWED


class SignedIn(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        if not request.user:
            raise problems.sign_in_first()
        _keep_guests_out(request)
        return True


class CanFinishGames(IsAuthenticatedOrReadOnly):
    """For the routes that finish a game and settle a punishment. Guests may use them even on a members-only server."""

    def has_permission(self, request: Request, view: object) -> bool:
        if not request.user and (request.method not in SAFE_METHODS or AccessPolicy.current().login_required):
            raise problems.sign_in_first()
        return True


class SignedInOrReading(CanFinishGames):
    """Anyone may read, unless the server requires a login."""

    def has_permission(self, request: Request, view: object) -> bool:
        _keep_guests_out(request)
        return super().has_permission(request, view)


class CanReadClubLists(SignedInOrReading):
    """For lists of the whole club. Where a login is required, guests may not read them: anyone can be one."""

    def has_permission(self, request: Request, view: object) -> bool:
        super().has_permission(request, view)
        if reader_of(request).clearance is Clearance.NONE:
            raise NOT_ALLOWED(_("This server shows that only to people with an account."), {"case": "needs_an_account"})
        return True


def _keep_guests_out(request: Request) -> None:
    if is_shut_out(request):
        raise problems.members_only()
