"""What is wrong with a catalogue."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import read_mo

from catalogues import files
from vatra_service.common.languages import PAGE_CONTEXT

_IN_PAGES = re.compile(r"\{\w*}")
_ELSEWHERE = re.compile(r"\{[\w:]*}|%(?:\(\w+\))?.?")


def faults(po_file: Path, template: Catalog) -> Iterator[str]:
    catalogue = files.read(po_file)
    wanted, held = _by_text(template), _by_text(catalogue)
    yield from (f"missing: {text}" for text in wanted if text not in held)
    yield from (f"no longer in the source: {text}" for text in held if text not in wanted)
    for text, message in held.items():
        if fault := _fault_of(message, catalogue.num_plurals):
            yield f"{fault}: {text}"
    mo_file = po_file.with_suffix(".mo")
    if not mo_file.exists() or _meaning(mo_file.read_bytes()) != _meaning(files.compiled(catalogue)):
        yield f"stale: {mo_file.name}"


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def _fault_of(message: Message, plurals: int) -> str | None:
    translations = forms(message.string)
    if message.fuzzy or not all(translations):
        return "untranslated"
    if len(translations) != (plurals if message.pluralizable else 1):
        return "wrong number of plural forms"
    placeholder = _IN_PAGES if (message.context or "").partition(":")[0] == PAGE_CONTEXT else _ELSEWHERE
    # Every form needs them all: Croatian's first is for 21 as well as for 1.
    needed = {each for english in forms(message.id) for each in placeholder.findall(english)}
    return "other placeholders" if any(set(placeholder.findall(each)) != needed for each in translations) else None


def _by_text(catalogue: Catalog) -> dict[str, Message]:
    return {" | ".join(filter(None, (each.context, *forms(each.id)))): each for each in catalogue if each.id}


def _meaning(mo: bytes) -> object:
    """Without the header's dates and versions."""
    catalogue = read_mo(BytesIO(mo))
    return catalogue.plural_forms, [(each.context, each.id, each.string) for each in catalogue if each.id]
