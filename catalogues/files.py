"""A language's .po file, and the .mo that is compiled from it."""

from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from vatra_service.common.languages import CATALOGUES


def po_files() -> list[Path]:
    return sorted(CATALOGUES.glob("*/LC_MESSAGES/django.po"))


def read(po_file: Path) -> Catalog:
    with po_file.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(file := BytesIO(), catalogue)
    return file.getvalue()


def begin(po_file: Path, locale: str) -> None:
    """Babel knows the language's plural forms."""
    catalogue = Catalog(locale, header_comment="# Vatra's texts.", project="Vatra", version="", fuzzy=False)
    catalogue.last_translator = catalogue.language_team = catalogue.msgid_bugs_address = ""
    catalogue.revision_date = catalogue.creation_date
    po_file.parent.mkdir(parents=True, exist_ok=True)
    _write(po_file, catalogue)


def update(po_file: Path, template: Catalog) -> None:
    """Keeps the translations of the texts that are still there, guesses none, and compiles."""
    catalogue = read(po_file)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    _write(po_file, catalogue)
    po_file.with_suffix(".mo").write_bytes(compiled(read(po_file)))  # as a check will read it


def _write(po_file: Path, catalogue: Catalog) -> None:
    # Sorted and without locations, so that moving code changes nothing here.
    for message in sorted(filter(lambda each: each.id, catalogue), key=lambda each: (each.context or "", str(each.id))):
        catalogue.delete(message.id, message.context)
        catalogue[message.id] = message
    with po_file.open("wb") as file:
        write_po(file, catalogue, width=120, no_location=True, ignore_obsolete=True)
