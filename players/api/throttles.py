from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from players import rates
from vatra_service.common.rates import client_address


class Calls(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        if request.user:
            rates.CALLS_BY_PLAYER.take(str(request.user.pk))
        else:
            rates.CALLS_BY_ADDRESS.take(client_address(request))
        return True
