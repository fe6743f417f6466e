"""Replaces a penalty's text in the terms of every table that has it."""

from django.db import transaction
from django.db.models import Q

from games import engine
from games.models import Game, Terms
from games.models.terms import PenaltyTexts
from games.rules.cards import Suit
from games.rules.commands import NoteRedaction


def holding(text: str) -> Q:
    """The terms or plans with this penalty, for any suit."""
    return Q(*((suit.value, text) for suit in Suit), _connector=Q.OR)


def reword(row: PenaltyTexts, text: str, replacement: str) -> None:
    for suit in Suit:
        type(row)._default_manager.filter(pk=row.pk, **{suit.value: text}).update(**{suit.value: replacement})


def replace_penalty(found_in: Terms, text: str, replacement: str) -> int:
    """Returns how many games were told.

    Each table's terms get a short transaction of their own, so a common text holds up no play. Those in which it was
    found come last, so a replacement that was cut short can be made again from the same page.
    """
    others = Terms.objects.filter(holding(text)).exclude(pk=found_in.pk)
    return sum(_redact(terms, text, replacement) for terms in [*others.only("pk"), found_in])


@transaction.atomic
def _redact(terms: Terms, text: str, replacement: str) -> int:
    games = Game.objects.filter(terms=terms).order_by("created_at", "id").values_list("id", flat=True)
    list(games.select_for_update(no_key=True))  # read again below, as a rematch may be made while we wait for the locks
    reword(terms, text, replacement)
    return engine.tell_all([str(game_id) for game_id in games], NoteRedaction())
