"""The languages on offer: English, and one for each catalogue in vatra_service/locale."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from gettext import GNUTranslations
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import override, pgettext, to_language, to_locale
from django_stubs_ext import StrOrPromise

ENGLISH = "en"
CATALOGUES = Path(__file__).parent.parent / "locale"
PAGE_CONTEXT = "page"

_LONGEST_HEADER = 256
_WISH = re.compile(r"\s*([a-z0-9_*-]+)\s*(?:;\s*q\s*=\s*([01](?:\.[0-9]*)?)\s*)?")
_PAGE_KEY = re.compile(f"{PAGE_CONTEXT}(?:\x04|: )(.*)", re.DOTALL)


def with_a_catalogue() -> list[str]:
    return sorted(to_language(file.parts[-3]) for file in CATALOGUES.glob("*/LC_MESSAGES/django.mo"))


def codes() -> list[str]:
    return [code for code, _ in settings.LANGUAGES]


def besides_english() -> list[str]:
    return [code for code in codes() if code != ENGLISH]


def offered() -> list[tuple[str, str]]:
    """Each language's code, and its name in that language."""
    return [(code, name_of(code)) for code in codes()]


@cache
def name_of(language: str) -> str:
    with override(language):
        # Translators: Not the word for English, but your language's own name, as its speakers look for it in a list.
        return pgettext("this language", "English")


def nearest(tag: str) -> str | None:
    """The offered language that a tag such as `hr-HR` asks for."""
    tag, known = tag.lower().replace("_", "-"), codes()
    related = (code for code in known if code.partition("-")[0] == tag.partition("-")[0])
    return tag if tag in known else next(related, None)


def accepted(environ: Mapping[str, Any]) -> str:
    """The language that a request's Accept-Language prefers."""
    header = environ.get("HTTP_ACCEPT_LANGUAGE", "")
    return _preferred(header if len(header) <= _LONGEST_HEADER else header[:_LONGEST_HEADER].rpartition(",")[0])


@lru_cache(maxsize=1024)
def _preferred(header: str) -> str:
    # Django's own choice would take a language that is refused with q=0, and would drop a header for one bad part.
    wishes = [(wish[1], float(wish[2] or 1)) for part in header.lower().split(",") if (wish := _WISH.fullmatch(part))]
    for tag, weight in sorted(wishes, key=lambda wish: -wish[1]):
        if weight and (language := ENGLISH if tag == "*" else nearest(tag)):
            return language
    return ENGLISH


def fill(sentence: StrOrPromise, values: Mapping[str, Any]) -> str:
    """The sentence in the active language, with its values in it."""
    if not values:
        return str(sentence)
    return sentence % {name: ", ".join(map(str, it)) if isinstance(it, list) else it for name, it in values.items()}


@cache
def page_words(language: str) -> dict[str, str | list[str]]:
    """The pages' texts by their English, which follows its context and `\\x04` if it has one. Plurals are lists."""
    if language not in besides_english():
        return {}
    with (CATALOGUES / to_locale(language) / "LC_MESSAGES/django.mo").open("rb") as file:
        entries = vars(GNUTranslations(file))["_catalog"]  # gettext has no other way to list them
    words: dict[str, Any] = {}
    for key, translation in entries.items():
        is_plural = isinstance(key, tuple)  # the text and the form's number, which come in order
        if found := _PAGE_KEY.fullmatch(key[0] if is_plural else key):
            words[found[1]] = [*words.get(found[1], []), translation] if is_plural else translation
    return words
