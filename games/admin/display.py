"""How the admin writes times, seats, links and penalties."""

from datetime import datetime

from django.db.models import Model
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst

from games.card_names import suit_name
from games.models import Seat
from games.models.terms import PenaltyTexts, Wording
from games.selectors.labels import bot_name
from players.admin.display import both_names, player_link


def club_time(moment: datetime, seconds: bool = False) -> str:
    return timezone.localtime(moment).strftime("%Y-%m-%d %H:%M:%S" if seconds else "%Y-%m-%d %H:%M")


def game_link(game_id: object) -> str:
    return format_html('<a href="{}">{}</a>', reverse("admin:games_game_change", args=[game_id]), str(game_id)[:8])


def link_to(row: Model) -> str:
    page = reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
    return format_html('<a href="{}"><bdi>{}</bdi></a>', page, row)


def name_of(seat: Seat) -> str:
    return both_names(seat.player) if seat.player else bot_name(seat.number)


def seat_link(seat: Seat) -> str:
    return player_link(seat.player) if seat.player else name_of(seat)


def label_of(wording: Wording) -> str:
    suit = capfirst(suit_name(wording.suit))
    return f"{suit} ({wording.language})" if wording.language else suit


def every_penalty(texts: PenaltyTexts) -> str:
    """In all languages, as each player agreed to the text in their own."""
    lines = ((label_of(each), each.text) for each in texts.every_penalty())
    return format_html_join("", "<div>{}: <bdi>{}</bdi></div>", lines)
