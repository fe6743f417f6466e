from django.http import HttpResponse
from rest_framework.request import Request

from games.api.base import GameRoute
from games.api.reference import documented
from games.rules.refusals import Case, Refusal, Why
from games.selectors.views import game_view
from vatra_service.common import qr


class QrCode(GameRoute):
    @documented(
        "get_qr_code",
        "Draw the join link as a QR code",
        Why.NOT_SEATED,
        tag="Tables",
        answer=str,
        media_type="image/svg+xml",
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """For whoever may see `join_url`."""
        link = game_view(self.context.table(), self.context.viewer).join_url
        if link is None:
            raise Refusal(Why.NOT_SEATED, case=Case.NO_CODE)
        return HttpResponse(qr.svg(link), "image/svg+xml")
