"""The preview's rows, each with a choice of what becomes of it.

They come in parts, as Django refuses a form of over 1,000 fields. The answers of all parts travel in one hidden field.
"""

from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from django.core.paginator import Paginator
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from players.admin.member_forms import number
from players.members.matching import KEEP, LEAVE_OUT, NEW, Entry, Plan
from players.models import Player

ROWS_IN_A_PART = 200
_ANOTHER = "*another"  # the account whose username is typed beside it
_MOST_SUGGESTED = 2000


class Line(NamedTuple):
    entry: Entry
    options: list[tuple[str, str]]


def answers(posted: QueryDict) -> dict[int, str]:
    given = dict(parse_qsl(posted.get("answers", "")))
    for name in posted:
        if (row := name.removeprefix("row-")) != name:
            answer = posted.get(name, "")
            given[row] = posted.get(f"username-{row}", "").strip().removeprefix("@") if answer == _ANOTHER else answer
    return {at: answer[:40] for row, answer in given.items() if (at := number(row)) and answer}


def pack(given: dict[int, str]) -> str:
    return urlencode({str(row): answer for row, answer in given.items()})


def context(plan: Plan, part: str | None) -> dict[str, Any]:
    """The rows that need a look come first, and stay there once they are answered."""
    ordered = sorted(plan.entries, key=lambda each: not (each.note or each.answer))
    waiting = [each for each in plan.entries if each.waits]
    parts = Paginator(ordered, ROWS_IN_A_PART)
    shown = parts.get_page(part)
    people = Player.objects.filter(member=True, erased_at=None).order_by("-joined_at", "username")
    return {
        "part": shown,
        "parts": [parts.page(each) for each in parts.page_range],
        "lines": [Line(each, _options(each)) for each in shown],
        "suggested": people.values_list("username", "display_name")[:_MOST_SUGGESTED],
        "waiting": len(waiting),
        "existing": len(plan.members) - len(plan.new),
        "left_out": sum(each.left_out for each in plan.entries),
        "flagged": sum(each.flagged for each in plan.entries),
        "alike": sum(bool(each.alike) and not each.flagged for each in plan.entries),
    }


def _options(entry: Entry) -> list[tuple[str, str]]:
    """The first is what happens now."""
    options: dict[str, str] = {}
    if entry.candidate.row.hidden and entry.left_out:
        options[KEEP] = _("Keep this row")  # and only then see whether they have an account
    elif not entry.candidate.fault:
        options[NEW] = _("A new account")
        for account in entry.alike if entry.is_new or not entry.account else [entry.account, *entry.alike]:
            options[account.username] = _("The same as %(account)s") % {"account": account}
        options[_ANOTHER] = _("Another member…")
    options[LEAVE_OUT] = _("Leave out")
    if entry.waits:
        return [("", _("Choose…")), *options.items()]
    now = NEW if entry.is_new else entry.account.username if entry.account else LEAVE_OUT
    undo = [("", _("Undo my answer"))] if entry.answer else []
    return [(entry.answer, options.pop(now)), *options.items(), *undo]
