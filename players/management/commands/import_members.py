import csv
import re
import secrets
import sys
from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import fields
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from players import sign_in_codes
from players.members import enrolling, files, layout, matching
from players.members.layout import Layout, LayoutChoices, Order
from players.members.matching import DIFFERENT, NAMESAKE, SAME, Plan, PossibleMatch
from vatra_service.api import spreadsheets

_ALL = "all"
_VALUES = {
    "sheet": "NAME",
    "first_row": "NUMBER",
    "name_column": "LETTER",
    "surname_column": f"LETTER|{layout.NO_COLUMN}",
    "username_column": f"LETTER|{layout.NO_COLUMN}",
    "name_order": "|".join(Order),
}
_NEW_CARDS = "For new cards, tick them under Players in the admin, and choose “Print new sign-in cards”."


class Command(BaseCommand):
    help = "Makes an account for each new member of a list, and prints CSV with their sign-in codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="an .xlsx workbook, or CSV in UTF-8")
        parser.add_argument("--dry-run", action="store_true", help="store nothing, and print no codes")
        parser.add_argument("--skip-unreadable", action="store_true", help="leave out rows that cannot be read")
        option = parser.add_argument_group("answers, for where a list is ambiguous").add_argument
        option("--sheet", default="", metavar="NAME")
        option("--first-row", type=int, metavar="NUMBER", help="the row of the first member")
        option("--name-column", default="", metavar="LETTER", help="whole names, or first names; also by its heading")
        option("--surname-column", default="", metavar=_VALUES["surname_column"])
        option("--username-column", default="", metavar=_VALUES["username_column"])
        option("--name-order", default="", choices=[order.value for order in Order], help="within one column")
        rows: dict[str, Any] = {"type": _rows, "action": "extend", "default": [], "metavar": "ROWS"}
        option("--same", **rows, help="who are the account that they resemble: 3,7 or 3=USERNAME or all")
        option("--different", **rows, help="who are not: 3,7 or all")
        option("--namesake", **rows, help="who are new, though their name was imported before: 3,7")

    def handle(self, *args: Any, file: Path, dry_run: bool, skip_unreadable: bool, **options: Any) -> None:
        found = self._read(file, LayoutChoices(**{each.name: options[each.name] for each in fields(LayoutChoices)}))
        plan = matching.plan(found, *_answers(options["same"], options["different"], options["namesake"]))
        obstacles = [_question(match) for match in plan.unresolved_matches]
        faults = [f"Row {fault.row} ({fault.cells}): {fault.cause}" for fault in plan.faults]
        if faults and not skip_unreadable:
            obstacles += [*faults, "Mend those rows, or leave them out with --skip-unreadable."]
        if obstacles:
            raise _stop(obstacles)
        try:
            codes = [] if dry_run else enrolling.enrol(plan, ticket=secrets.token_hex())
        except enrolling.PlanOutdated:
            raise _stop([f"Accounts were made meanwhile, perhaps these. Run this again. {_NEW_CARDS}"]) from None
        self._print(plan, codes)
        if options["verbosity"]:
            above = [row for row in found.rows_above if row != found.heading]
            notes = [
                *(f"Row {row.number} ({', '.join(row.filled)}): Passed over as a title." for row in above),
                *faults,
            ]
            made = f"{'Would make' if dry_run else 'Made'}: {len(plan.new)}. Exist already: {len(plan.existing)}."
            notes += [made, f"Those who exist get no code. {_NEW_CARDS}"] if plan.existing else [made]
            self.stderr.write("\n".join(notes), style_func=str)

    def _read(self, file: Path, choices: LayoutChoices) -> Layout:
        try:
            with file.open("rb") as opened:
                found = layout.find(files.read(opened.read(files.MAX_BYTES + 1)), choices)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except files.Unreadable as error:
            raise CommandError(str(error)) from None
        if not found.questions:
            return found
        lines = [f"{text} Give --{name.replace('_', '-')} {_VALUES[name]}." for name, text in found.questions.items()]
        if found.questions.keys() & set(layout.COLUMNS):
            lines += [f"  {layout.letter(column)}: {', '.join(cells[:3])}" for column, cells in found.samples().items()]
        raise _stop(lines)

    def _print(self, plan: Plan, codes: list[str]) -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # a name that the locale lacks must not cost everyone's code
        code_of = {member: sign_in_codes.grouped(code) for member, code in zip(plan.new, codes, strict=False)}
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(("display_name", "username", "code"))
        for member in sorted(plan.new + plan.existing):
            writer.writerow(map(spreadsheets.cell, (member.candidate.name, member.username, code_of.get(member, ""))))


def _rows(typed: str) -> list[str]:
    if not re.fullmatch(rf"{_ALL}|\d+(=[\w-]+)?(,\d+(=[\w-]+)?)*", typed):
        raise ArgumentTypeError("give rows as 3,7 or 3=USERNAME, or all")
    return typed.split(",")


def _answers(same: list[str], different: list[str], namesakes: list[str]) -> tuple[dict[int, str], str]:
    """Those for single rows, and the one for the rest."""
    choices = {row: username or SAME for row, _, username in (each.partition("=") for each in same)}
    if both := choices.keys() & {*different, *namesakes}:
        raise CommandError(f"Both --same and its opposite were given for: {', '.join(sorted(both))}.")
    if _ALL in namesakes:
        raise CommandError("Give --namesake the rows' numbers.")
    choices |= {each.partition("=")[0]: DIFFERENT for each in different}
    choices |= {each.partition("=")[0]: NAMESAKE for each in namesakes}
    for_the_rest = choices.pop(_ALL, "")
    return {int(row): choice for row, choice in choices.items()}, for_the_rest


def _question(match: PossibleMatch) -> str:
    row, name = match.candidate.row, match.candidate.name
    accounts = " or ".join(f"{each.username} ({each.display_name})" for each in match.accounts)
    same = f"{row}=USERNAME" if len(match.accounts) > 1 else row
    return f"Row {row} ({name}): Is this the account {accounts}? Give --same {same} or --different {row}."


def _stop(lines: list[str]) -> CommandError:
    return CommandError("\n".join(["Nothing was imported.", *lines]))
