"""Replaces a penalty's text, or a table's name, at every table that has it."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Func, Model, Q, QuerySet, TextField, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce
from django.dispatch import Signal

from games import engine
from games.live import outdated_views
from games.models import Game, PunishmentPlan, Terms
from games.models.terms import PenaltyTexts
from games.rules.cards import Suit
from games.rules.commands import NoteRedaction
from games.services import locking
from vatra_service.common import languages
from vatra_service.db import locks, searching

_TABLES_AT_ONCE = 100

# With a `name` and its `replacement`, for whatever gives its name to tables. A receiver returns the rows it renamed.
replacing_name = Signal()


def containing(terms: QuerySet[Terms], phrase: str) -> QuerySet[Terms]:
    """One match for each row, as SQLite calls Python for every one. No phrase has a line break."""
    columns = (*map(str, Suit), *(Coalesce(each, Value("", TextField())) for each in _translated().values()))
    # Not `Concat`, whose nested pairs are too deep for SQLite's parser.
    lines = Func(*columns, template="(%(expressions)s)", arg_joiner=" || '\n' || ", output_field=TextField())
    return terms.alias(texts=lines).filter(searching.containing(phrase, "texts"))


def _holding(text: str) -> QuerySet[Terms]:
    """The terms that have this penalty, for any suit and in any language."""
    matches = ((str(column), text) for column in (*Suit, *_translated()))
    return Terms.objects.alias(**_translated()).filter(Q(*matches, _connector=Q.OR))


def _translated() -> dict[str, Cast]:
    return {
        f"{suit}_{number}": Cast(KT(f"translations__{language}__{suit}"), TextField())
        for suit in Suit
        for number, language in enumerate(languages.besides_english())
    }


def plans_with(text: str) -> list[PunishmentPlan]:
    return [plan for plan in PunishmentPlan.objects.all() if any(each.text == text for each in plan.every_penalty())]


def reword(row: PenaltyTexts, text: str, replacement: str) -> None:
    """Replacing a main text also clears its translations, which would go on saying the same. The row is locked."""
    replaced = [suit for suit, main in row.penalties.items() if main == text]
    translated = row.translated
    for suit, language, words in row.every_penalty():
        if language and suit in replaced:
            del translated[language][suit]
        elif language and words == text:
            translated[language][suit.value] = replacement
    for field in replaced:
        setattr(row, field, replacement)
    row.translated = translated
    row.save(update_fields=[*replaced, "translations"])


def replace_penalty(found_in: Terms, text: str, replacement: str) -> int:
    """Returns how many games were told.

    Each table's terms get a short transaction of their own, so a common text holds up no play. Those in which it was
    found come last, so a replacement that was cut short can be made again from the same page.
    """
    others = _holding(text).exclude(pk=found_in.pk)
    return sum(_redact(terms, text, replacement) for terms in [*others.only("pk"), found_in])


@transaction.atomic
def _redact(terms: Terms, text: str, replacement: str) -> int:
    games = Game.objects.filter(terms=terms)
    locking.lock_games(lambda: locking.ids_of(games))
    reword(locks.lock(Terms, [terms.pk])[0], text, replacement)
    return engine.tell_all(locking.ids_of(games), NoteRedaction())


def rename_namesakes(name: str, replacement: str) -> list[Model]:
    """Renames the tournaments that have this name, as their next tables would bring it back."""
    answers: Iterable[tuple[object, Any]] = replacing_name.send(None, name=name, replacement=replacement)
    return [row for _receiver, rows in answers for row in rows]


def replace_name(found_in: Game, replacement: str) -> int:
    """Returns how many tables were renamed.

    A few are locked at a time, so a common name holds up no play, and a rematch that copies it meanwhile is found by
    the next step. The game in which it was found is left for the end, as in `replace_penalty`.
    """
    named, renamed = Game.objects.filter(name=found_in.name), 0
    while game_ids := locking.ids_of(named.exclude(pk=found_in.pk)[:_TABLES_AT_ONCE]) or locking.ids_of(named):
        renamed += rename_tables(named.filter(pk__in=game_ids), replacement)
    return renamed


@transaction.atomic
def rename_tables(games: QuerySet[Game], name: str) -> int:
    """Every process reads the games again, and their followers get the new name."""
    game_ids = locking.lock_and_outdate(lambda: locking.ids_of(games))
    outdated_views.announce(game_ids)
    return Game.objects.filter(pk__in=game_ids).update(name=name)
