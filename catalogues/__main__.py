from argparse import ArgumentParser

from babel import UnknownLocaleError
from django.utils.translation import to_locale

from catalogues import checking, extracting, files
from vatra_service.common.languages import CATALOGUES


def main() -> None:
    parser = ArgumentParser("make messages", description="Updates and compiles every catalogue.")
    parser.add_argument("new", nargs="?", help="a language to begin, such as de or pt-BR")
    if new := parser.parse_args().new:
        locale = to_locale(new.replace("_", "-"))
        po_file = CATALOGUES / locale / "LC_MESSAGES/django.po"
        if locale == "en" or po_file.exists():
            parser.error(f"Vatra already has {new}.")
        try:
            files.begin(po_file, locale)
        except (UnknownLocaleError, ValueError):
            parser.error(f"{new} is not the code of a known language.")
    template = extracting.template_of(extracting.sources())
    for po_file in files.po_files():
        files.update(po_file, template)
        for fault in checking.faults(po_file, template):
            print(f"{po_file.parts[-3]}: {fault}")


main()
