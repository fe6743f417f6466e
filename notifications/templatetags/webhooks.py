from typing import Any

from django import template

from notifications.models import Webhook
from players.models import Player

register = template.Library()


@register.inclusion_tag("admin/notifications/webhook/paused.html")
def paused_webhooks(staff: Player, only: Webhook | None = None) -> dict[str, Any]:
    """Those that Vatra paused by itself, each with the reason and a way to resume it."""
    paused = Webhook.objects.filter(paused=True).exclude(pause_reason="").order_by("id")
    if only:
        paused = paused.filter(pk=only.pk)
    return {"webhooks": paused if staff.is_superuser else ()}
