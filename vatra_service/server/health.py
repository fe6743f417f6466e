from django.db import Error, connection
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request
from rest_framework.response import Response

from vatra_service.api import problems
from vatra_service.api.handoff import Work
from vatra_service.api.views import ApiView
from vatra_service.server.availability import availability


class ForMachines(ApiView):
    schema = None
    authentication_classes = ()
    permission_classes = ()
    throttle_classes = ()

    def check_host(self) -> None:
        """Load balancers and scrapers ask by address, and nothing in these answers depends on the name."""


class Alive(ForMachines):
    reading = Work.PAGE

    def get(self, request: Request) -> Response:
        return Response({"status": "ok"})


class Ready(Alive):
    """Whether the database answers, the writer stores heartbeats, and no move has just been turned away."""

    reading = Work.UPKEEP

    def get(self, request: Request) -> Response:
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        except Error:
            raise problems.UNAVAILABLE(_("The database cannot be reached.")) from None
        if not availability.takes_moves:
            raise problems.UNAVAILABLE(_("Moves are being turned away."))
        return super().get(request)


alive, ready = Alive.as_view(), Ready.as_view()
