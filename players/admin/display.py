"""How the admin writes a player's name."""

from django.urls import reverse
from django.utils.html import format_html

from players.models import Player


def player_link(player: Player) -> str:
    return format_html(
        '<a href="{}">{}</a>', reverse("admin:players_player_change", args=[player.pk]), both_names(player)
    )


def both_names(player: Player) -> str:
    """A display name may be anyone's, and a guest's username means nothing."""
    if player.username is None or player.username.lower() == player.display_name.lower():
        return str(player)
    return f"\N{FIRST STRONG ISOLATE}{player.display_name}\N{POP DIRECTIONAL ISOLATE} ({player.username})"
