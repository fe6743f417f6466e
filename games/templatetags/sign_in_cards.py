from typing import Any

from django import template
from django.utils.html import format_html_join

from players import sign_in_codes
from players.models import Player
from vatra_service.api.views import base_url
from vatra_service.common import qr
from vatra_service.common.pacing import paced

register = template.Library()


@register.inclusion_tag("admin/players/player/card.html", takes_context=True)
def sign_in_card(context: dict[str, Any], player: Player, issued: sign_in_codes.Issued) -> dict[str, Any]:
    link = sign_in_codes.link(base_url(context["request"]), issued.code)
    shown = {"code": issued.code, "expires_at": issued.stored.expires_at}
    return {"player": player, "qr": qr.data_address(link), "site": link.partition("#")[0], **shown}


@register.simple_tag
def member_rows(rows: list[tuple[int, str, str]]) -> str:
    """A template's own loop would take several times as long over thousands."""
    return format_html_join("\n", "<tr><td>{}</td><td><bdi>{}</bdi></td><td>{}</td></tr>", paced(rows))
