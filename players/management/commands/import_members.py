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

from players import classes, sign_in_codes
from players.members import enrolling, files, layout
from players.members.layout import ORDERS, Choices, Layout
from players.members.matching import DIFFERENT, KEEP, LEAVE_OUT, NEW, SAME, Entry, Plan
from players.models import Player
from vatra_service.api import spreadsheets

_ALL = "all"
_A_COLUMN = f"LETTER|{layout.NO_COLUMN}"
_VALUES = dict.fromkeys(layout.COLUMNS, _A_COLUMN) | {
    "encoding": "NAME",
    "sheet": "NAME",
    "first_row": "NUMBER",
    "name_column": "LETTER",
    "name_order": "|".join(ORDERS),
}
_ANSWERS = {"same": SAME, "different": DIFFERENT, "namesake": NEW, "keep": KEEP, "leave_out": LEAVE_OUT}
_NEW_CARDS = "For new cards, tick them under Players in the admin, and choose “Print new sign-in cards”."


class Command(BaseCommand):
    help = "Makes an account for each new member of a list, and prints CSV with their sign-in codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help="a workbook (.xlsx, .xls or .ods), or CSV")
        add("--dry-run", action="store_true", help="store nothing, and print no codes")
        add("--circle", default="", metavar="NAME", help="the class of every row that names none")
        add("--leader", metavar="USERNAME", help="of the classes' circles; by default the first superuser")
        add = parser.add_argument_group("how the list is read").add_argument
        add("--encoding", default="", metavar="NAME", help="of CSV: utf-8 by default, windows-1250, utf-16, ...")
        add("--sheet", default="", metavar="NAME")
        add("--first-row", type=int, metavar="NUMBER", help="the row of the first member")
        add("--name-column", default="", metavar="LETTER", help="whole names, or first names; also by its heading")
        add("--surname-column", default="", metavar=_A_COLUMN)
        add("--username-column", default="", metavar=_A_COLUMN)
        add("--circle-column", default="", metavar=_A_COLUMN, help="the class, of which a closed circle is made")
        add("--name-order", default="", choices=ORDERS, help="within one column")
        add = parser.add_argument_group("answers about rows").add_argument
        rows: dict[str, Any] = {"type": _rows, "action": "extend", "default": [], "metavar": "ROWS"}
        add("--same", **rows, help="who are the account that they resemble, or any other: 3,7 or 3=USERNAME or all")
        add("--different", **rows, help="who are not: 3,7 or all")
        add("--namesake", **rows, help="who are new, though their name was imported before: 3,7")
        add("--keep", **rows, help="who are members, though flagged or hidden: 3,7, or all that are flagged")
        add("--leave-out", **rows, help="3,7")
        add("--skip-unreadable", action="store_true", help="leave out the other flagged rows")

    def handle(self, *args: Any, file: Path, dry_run: bool, skip_unreadable: bool, **options: Any) -> None:
        leader, answers = _leader(options["leader"]), _answers(options)
        found = self._read(file, Choices(**{each.name: options[each.name] for each in fields(Choices)}))
        if_alike = SAME if _ALL in options["same"] else DIFFERENT if _ALL in options["different"] else ""
        plan = Plan(found, answers, if_alike, skip_unreadable, keep_doubtful=_ALL in options["keep"])
        if strays := answers.keys() - {each.candidate.row.number for each in plan.entries}:
            raise _stop([f"Row {min(strays)} is not a member's row."])
        if waiting := [each for each in plan.entries if each.waits]:
            ways_out = ["Mend the flagged rows, or leave them all out with --skip-unreadable."]
            raise _stop([*map(_question, waiting), *ways_out * any(each.flagged for each in waiting)])
        forecast = classes.forecast(plan.classes, leader)
        try:
            codes = [] if dry_run else enrolling.enrol(plan, secrets.token_hex(), leader)
        except enrolling.PlanOutdated:
            raise _stop([f"Accounts were made meanwhile, perhaps these. Run this again. {_NEW_CARDS}"]) from None
        self._print(plan, codes)
        if options["verbosity"]:
            notes = [
                *_reading(found),
                *(_line(each) for each in plan.entries if each.left_out or (each.is_new and each.candidate.repeats)),
            ]
            notes += [f"Class {each.name}: {' '.join(each.sentences)}" for each in forecast]
            existing = len(plan.members) - len(plan.new)
            notes.append(f"{'Would make' if dry_run else 'Made'}: {len(plan.new)}. Exist already: {existing}.")
            notes += [f"Those who exist get no code. {_NEW_CARDS}"] if existing else []
            self.stderr.write("\n".join(notes), style_func=str)

    def _read(self, file: Path, choices: Choices) -> Layout:
        try:
            with file.open("rb") as opened:
                found = layout.find(opened.read(files.MAX_BYTES + 1), choices)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except files.Unreadable as error:
            raise CommandError(str(error)) from None
        if not found.questions:
            return found
        lines = [f"{text} Give {_flag(name)} {_VALUES[name]}." for name, text in found.questions.items()]
        if found.questions.keys() & set(layout.COLUMNS):
            lines += [f"  {layout.letter(column)}: {', '.join(cells[:4])}" for column, cells in found.samples().items()]
        raise _stop(lines)

    def _print(self, plan: Plan, codes: list[str]) -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # a name that the locale lacks must not cost everyone's code
        code_of = {account: sign_in_codes.grouped(code) for account, code in zip(plan.new, codes, strict=False)}
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(("display_name", "username", "code"))
        for entry, account in plan.members:
            writer.writerow(map(spreadsheets.cell, (entry.candidate.name, account.username, code_of.get(account, ""))))


def _leader(username: str | None) -> Player | None:
    """Whoever can run commands owns the server, and is most likely its first superuser."""
    able = Player.objects.filter(guest=False, automated=False, suspended_at=None, erased_at=None)
    if username is None:
        return able.filter(is_superuser=True).order_by("joined_at", "username").first()
    if leader := able.filter(pk__in=Player.objects.named(username)).first():
        return leader
    raise CommandError(f"No registered player who could lead is called {username}.")


def _rows(typed: str) -> list[str]:
    if not re.fullmatch(rf"{_ALL}|\d{{1,9}}(=[\w-]+)?(,\d{{1,9}}(=[\w-]+)?)*", typed):
        raise ArgumentTypeError("give rows as 3,7 or 3=USERNAME, or all")
    return typed.split(",")


def _answers(options: dict[str, Any]) -> dict[int, str]:
    """Those for single rows. Any other answer keeps a row too, so `--keep` may be given beside it."""
    if _ALL in options["same"] and _ALL in options["different"]:
        raise CommandError("Both --same and its opposite were given for: all.")
    answers: dict[int, str] = {}
    for name, answer in _ANSWERS.items():
        if _ALL in options[name] and answer in (NEW, LEAVE_OUT):
            raise CommandError(f"Give {_flag(name)} the rows' numbers.")
        for row, _, username in (each.partition("=") for each in options[name] if each != _ALL):
            given = username if username and answer == SAME else answer
            earlier = answers.setdefault(int(row), given)
            if (earlier, given) == (DIFFERENT, NEW):
                answers[int(row)] = NEW
            elif given not in (earlier, KEEP):
                raise CommandError(f"Both {_flag(name)} and another answer were given for row {row}.")
    return answers


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _reading(found: Layout) -> list[str]:
    """Which column is what, and which rows were passed over."""
    columns = {role: layout.letter(column) for role, column in found.columns.items() if column is not None}
    titles = [row for row in found.above if row != found.heading]
    return [
        f"Read as: {' '.join(f'{_flag(role)} {letter}' for role, letter in columns.items())}",
        *(f"Row {row.number} ({', '.join(row.filled)}): Passed over as a title." for row in titles),
    ]


def _line(entry: Entry) -> str:
    row = entry.candidate.row
    line = f"Row {row.number} ({entry.candidate.name or ', '.join(row.filled)[:100]}):"
    return " ".join(filter(None, [line, entry.note, "Left out." * entry.left_out]))


def _question(entry: Entry) -> str:
    row = entry.candidate.row.number
    if entry.flagged:
        return _line(entry) + f" If it is a member, give --keep {row}." * (
            entry.candidate.doubtful and not entry.candidate.fault
        )
    if not entry.alike:
        return f"{_line(entry)} Give --different {row} or --leave-out {row}."
    accounts = " or ".join(map(str, entry.alike))
    same = f"{row}=USERNAME" if len(entry.alike) > 1 else row
    other = "--namesake" if entry.was_listed else "--different"
    return f"Row {row} ({entry.candidate.name}): Is this the account {accounts}? Give --same {same} or {other} {row}."


def _stop(lines: list[str]) -> CommandError:
    return CommandError("\n".join(["Nothing was imported.", *lines]))
