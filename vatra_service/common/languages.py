"""The languages on offer: English, and one for each catalogue in vatra_service/locale."""

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import (
    get_language_from_request,
    get_supported_language_variant,
    override,
    pgettext,
    to_language,
)
from django.views.i18n import JSONCatalog
from django_stubs_ext import StrOrPromise

ENGLISH = "en"
CATALOGUES = Path(__file__).parent.parent / "locale"
PAGE_CONTEXT = "page"

_LONGEST_HEADER = 1000  # bounds the cache's keys. Django reads less than this
_REFUSED = re.compile(r"q=0(\.0*)?\s*$", re.IGNORECASE)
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
    try:
        return get_supported_language_variant(tag.lower())
    except LookupError:
        return None


def accepted(environ: Mapping[str, Any]) -> str:
    """The language that a request's Accept-Language prefers."""
    return _preferred(environ.get("HTTP_ACCEPT_LANGUAGE", "")[:_LONGEST_HEADER])


@lru_cache(maxsize=1024)
def _preferred(header: str) -> str:
    request = HttpRequest()  # one without cookies, which Django would put before the header
    # q=0 means "not this language", but Django would still choose it.
    wanted = (part.strip() for part in header.split(",") if not _REFUSED.search(part))
    request.META["HTTP_ACCEPT_LANGUAGE"] = ",".join(wanted)
    return get_language_from_request(request)


def fill(sentence: StrOrPromise, values: Mapping[str, Any]) -> str:
    """Translates the message into the active language, and fills in its placeholders."""
    if not values:
        return str(sentence)
    return sentence % {name: ", ".join(map(str, it)) if isinstance(it, list) else it for name, it in values.items()}


@cache
def page_words(language: str) -> dict[str, str | list[str]]:
    """The pages' translations, keyed by the English text or by `context\\x04text`. A plural is a list of forms."""
    if language not in besides_english():
        return {}
    request = HttpRequest()
    request.method = "GET"
    with override(language):
        catalogue = json.loads(JSONCatalog.as_view(domain="django")(request).getvalue())["catalog"]
    return {found[1]: words for key, words in catalogue.items() if (found := _PAGE_KEY.fullmatch(key))}
