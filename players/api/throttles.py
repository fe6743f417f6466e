from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from players import rates
from vatra_service.common.rates import Rate, client_address


class CallsThrottle(BaseThrottle):
    """Counts each request. For callers without a token, a view may set its own `reading_rate` or `writing_rate`."""

    def allow_request(self, request: Request, view: object) -> bool:
        rate, who = _rate_and_caller(request)
        rate.take(who)
        return True


def charge(request: Request, calls: int) -> None:
    """Counts a costly request as this many extra calls."""
    rate, who = _rate_and_caller(request)
    rate.charge(who, calls)


def _rate_and_caller(request: Request) -> tuple[Rate, str]:
    if request.user:
        return rates.CALLS_BY_PLAYER, str(request.user.pk)
    view = request.parser_context["view"]
    rate = getattr(view, "reading_rate" if request.method in SAFE_METHODS else "writing_rate", rates.CALLS_BY_ADDRESS)
    return rate, client_address(request)
