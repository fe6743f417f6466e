from typing import Any

from django import template

from players import classes, sign_in_codes
from players.models import Player
from vatra_service.api.views import base_url
from vatra_service.common import qr

register = template.Library()


@register.inclusion_tag("admin/players/player/card.html", takes_context=True)
def sign_in_card(context: dict[str, Any], player: Player, issued: sign_in_codes.Issued) -> dict[str, Any]:
    link = sign_in_codes.link(base_url(context["request"]), issued.code)
    shown = {"code": issued.code, "expires_at": issued.stored.expires_at, "reusable": issued.stored.is_reusable}
    return {
        "player": player,
        "class_name": classes.of(player),
        "qr": qr.data_url(link),
        "site": link.partition("#")[0],
        **shown,
    }
