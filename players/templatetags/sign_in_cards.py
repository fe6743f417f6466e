from collections.abc import Collection
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _

from players import sign_in_codes
from players.members.matching import NAMESAKE
from players.models import Player
from vatra_service.api.views import base_url
from vatra_service.common import qr
from vatra_service.common.pacing import paced

register = template.Library()


@register.inclusion_tag("admin/players/player/card.html", takes_context=True)
def sign_in_card(context: dict[str, Any], player: Player, issued: sign_in_codes.Issued) -> dict[str, Any]:
    link = sign_in_codes.link(base_url(context["request"]), issued.code)
    shown = {"code": issued.code, "expires_at": issued.stored.expires_at, "reusable": issued.stored.is_reusable}
    return {"player": player, "qr": qr.data_url(link), "site": link.partition("#")[0], **shown}


@register.simple_tag
def member_rows(rows: list[tuple[int, str, str]], may_be_namesakes: Collection[int]) -> str:
    """A template's own loop would take several times as long over thousands."""
    cells = "<td>{0}</td><td><bdi>{1}</bdi></td><td>{2}</td>"
    box = '<td><label><input type="checkbox" name="row-{0}" value="{3}"> {4}</label></td>'
    offered, choice = set(may_be_namesakes), (NAMESAKE, _("Someone else"))
    lines = (format_html(f"<tr>{cells}{box * (row[0] in offered)}</tr>", *row, *choice) for row in paced(rows))
    return format_html_join("\n", "{}", zip(lines))
