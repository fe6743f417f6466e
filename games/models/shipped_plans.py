"""The texts of the plans that Vatra comes with. While one is unedited, the catalogues translate it."""

from collections.abc import Mapping
from functools import cache

from django.utils.translation import override, pgettext_lazy

from vatra_service.common import languages

Translations = dict[str, dict[str, str]]  # by language, then by field

_SHIPPED = {
    "fitness": {
        "name": pgettext_lazy("plan", "Fitness"),
        "spades": pgettext_lazy("plan", "One push-up"),
        "hearts": pgettext_lazy("plan", "One jumping jack"),
        "diamonds": pgettext_lazy("plan", "One squat"),
        "clubs": pgettext_lazy("plan", "One sit-up"),
    },
    "gentle": {
        "name": pgettext_lazy("plan", "Gentle"),
        "spades": pgettext_lazy("plan", "Make an animal noise"),
        "hearts": pgettext_lazy("plan", "Pay someone at the table a compliment"),
        "diamonds": pgettext_lazy("plan", "Pull a funny face"),
        "clubs": pgettext_lazy("plan", "Take a deep bow"),
    },
    "on-screen": {
        "name": pgettext_lazy("plan", "On screen"),
        "spades": pgettext_lazy("plan", "A toy hammer bonk on the cartoon hand"),
        "hearts": pgettext_lazy("plan", "A gentle pat on the cartoon hand"),
        "diamonds": pgettext_lazy("plan", "A little pinch on the cartoon hand"),
        "clubs": pgettext_lazy("plan", "A knuckle rub on the cartoon hand"),
    },
    "traditional": {
        "name": pgettext_lazy("plan", "Traditional"),
        "spades": pgettext_lazy("plan", "A hammer blow with the fist on the back of the hand"),
        "hearts": pgettext_lazy("plan", "A stroke on the back of the hand, as if petting a dog"),
        "diamonds": pgettext_lazy("plan", "A pinch and a twist on the back of the hand"),
        "clubs": pgettext_lazy("plan", "Two rubs of the knuckles, making a cross, on the back of the hand"),
    },
}


def translations_of(slug: str, texts: Mapping[str, str]) -> Translations:
    """For those of a plan's `texts` that read as they were shipped."""
    unedited = [field for field, text in shipped_texts(slug, languages.ENGLISH).items() if texts.get(field) == text]
    return {
        language: {field: shipped_texts(slug, language)[field] for field in unedited}
        for language in languages.besides_english()
        if unedited
    }


@cache
def shipped_texts(slug: str, language: str) -> dict[str, str]:
    with override(language):
        return {field: str(text) for field, text in _SHIPPED.get(slug, {}).items()}
