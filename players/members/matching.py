"""Decides who on a list is new, and what to ask.

An import stores the name and the class that its list had for each account, so a later import recognises a member who
has been renamed. Namesakes are counted: if a list has three of one name and two were imported before, one is made.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from uuid import UUID, uuid4

from django.utils.translation import gettext as _

from players import classes
from players.members import candidates, names
from players.members.layout import Layout
from players.models import Membership, Player
from vatra_service.common.pacing import paced

# The answers for a row, besides an account's username. No username has a star.
LEAVE_OUT, KEEP = "*out", "*keep"
SAME, DIFFERENT = "*same", "*different"  # as the one account that it resembles, or not
NEW = "*new"  # even if it is doubtful, or its name was imported before
_MOST_OFFERED = 10


@dataclass(eq=False)
class Account:
    id: UUID
    username: str
    display_name: str
    class_name: str = ""
    listed_as: set[tuple[str, str]] = field(default_factory=set)  # digests of a name and of a username, or of none

    def __str__(self) -> str:
        return f"{self.display_name} ({', '.join(filter(None, [self.class_name, self.username]))})"


@dataclass(eq=False)
class Entry:
    """What becomes of one row. Unless it has an account or is left out, it waits for an answer."""

    candidate: candidates.Candidate
    answer: str
    key: tuple[str, str]  # as in `Account.listed_as`
    note: str = ""
    flagged: bool = False
    left_out: bool = False
    alike: list[Account] = field(default_factory=list)
    account: Account | None = None
    is_new: bool = False

    @property
    def waits(self) -> bool:
        return not (self.account or self.left_out)

    @property
    def was_listed(self) -> bool:
        return any((self.key[0], "") in account.listed_as for account in self.alike)

    @property
    def is_close(self) -> bool:
        theirs = {names.loosely(name) for each in self.alike for name in (each.display_name, each.username)}
        ours = map(names.loosely, (self.candidate.name, self.candidate.username))
        return self.was_listed or not theirs.isdisjoint(ours)


@dataclass
class Plan:
    """Changes nothing in the database."""

    layout: Layout
    answers: Mapping[int, str]  # by row number. The other fields are for rows that have none
    if_alike: str = ""
    skip_flagged: bool = False
    keep_doubtful: bool = False

    def __post_init__(self) -> None:
        self.entries = [
            Entry(each, self.answers.get(each.row.number, ""), (names.digest(each.name), names.digest(each.username)))
            for each in paced(candidates.read(self.layout))
        ]
        self._read_accounts()
        undecided = [each for each in paced(self.entries) if not self._settle_outright(each)]
        self._recognise([each for each in undecided if each.answer != NEW])
        undecided = [each for each in undecided if each.waits]
        self._find_alike(undecided)
        self._taken = names.Usernames(self._by_username, reserved=(each.candidate.username for each in self.entries))
        for entry in paced(undecided):
            self._decide(entry)
        self.members = [(each, each.account) for each in self.entries if each.account]
        made = (account for entry, account in self.members if entry.is_new)
        self.new = sorted(made, key=lambda account: classes.key(account.class_name))  # in the order of their cards
        self.classes = classes.gather((e.candidate.class_name, a.id, a.display_name) for e, a in self.members)

    def _read_accounts(self) -> None:
        self.last_numbers: Counter[str] = Counter()  # of each name's memberships
        self._free: dict[UUID, Account] = {}  # the people whom no row has claimed
        self._by_username: dict[str, UUID] = {}
        players = Player.objects.filter(erased_at=None).order_by("joined_at", "username")
        rows = players.values_list("id", "username", "display_name", "guest", "automated")
        for pk, username, name, *others in paced(rows.iterator(200)):
            self._by_username[str(username).lower()] = pk
            if not any(others):
                self._free[pk] = Account(pk, str(username), name)
        for each in paced(Membership.objects.order_by("pk").iterator(200)):
            # An account that is missing was imported after the query above. Storing our plan will then fail.
            if account := self._free.get(each.player_id):
                self.last_numbers[each.name] = max(each.number, self.last_numbers[each.name])
                account.listed_as |= {(each.name, also) for also in (each.username, names.digest(account.username), "")}
                account.class_name = each.class_name or account.class_name

    def _claim(self, entry: Entry, ids: Iterable[UUID | None]) -> None:
        entry.account = next((self._free.pop(each) for each in ids if each in self._free), None)

    def _flag(self, entry: Entry, cause: str) -> None:
        entry.note, entry.flagged, entry.left_out = cause, True, self.skip_flagged

    def _settle_outright(self, entry: Entry) -> bool:
        is_hidden = entry.candidate.row.hidden and not entry.answer
        if is_hidden or entry.answer == LEAVE_OUT:
            entry.left_out, entry.note = True, _("It is hidden in the spreadsheet.") if is_hidden else ""
        elif entry.candidate.fault:
            self._flag(entry, entry.candidate.fault)
        elif entry.answer[:1] not in ("", "*"):
            self._claim(entry, [self._by_username.get(entry.answer.lower())])
            unknown = _("Nobody has the username %(username)s, or another row has that account.")
            entry.note = "" if entry.account else unknown % {"username": entry.answer}
        else:
            return False
        return True

    def _recognise(self, entries: list[Entry]) -> None:
        """By name and username, then by name and class. A name alone will do only if the list has been seen before."""
        pools: dict[tuple[tuple[str, str], str | None], list[UUID]] = defaultdict(list)  # None stands for any class
        for account in paced(self._free.values()):
            for key in account.listed_as:
                pools[key, None].append(account.id)
                pools[key, classes.key(account.class_name)].append(account.id)
        rows = Counter(each.key[0] for each in entries)
        is_a_repeat = 2 * sum((each.key, None) in pools for each in entries) > len(entries)
        queues = {key: iter(pool) for key, pool in pools.items()}
        for entry in paced(sorted(entries, key=lambda each: (not each.key[1], not each.candidate.class_name))):
            in_class = classes.key(entry.candidate.class_name)
            tried: list[str | None] = [None] if entry.key[1] else [in_class] if in_class else []
            if is_a_repeat and len(pools.get((entry.key, "" if in_class else None), ())) <= rows[entry.key[0]]:
                tried.append("" if in_class else None)
            self._claim(entry, chain(*(queues.get((entry.key, each), ()) for each in tried)))

    def _find_alike(self, entries: list[Entry]) -> None:
        """Offers the holder of the username, or else those of the very name, or else those of a similar one."""
        keys = {each: [each.key[0], *sorted(names.near(each.candidate.name))] for each in paced(entries)}
        found: dict[str, list[Account]] = {key: [] for each in keys.values() for key in each}
        for account in paced(self._free.values() if entries else ()):
            known_by = {names.loosely(account.username), *names.near(account.display_name)}
            for key in found.keys() & known_by.union(name for name, _username in account.listed_as):
                found[key].append(account)
        for entry in paced(entries):
            holder = self._by_username.get(entry.candidate.username.lower())
            listed, *near = (found[key][:_MOST_OFFERED] for key in keys[entry])
            held = [self._free[holder]] if holder in self._free else []
            entry.alike = held or listed or [*dict.fromkeys(chain(*near))]

    def _decide(self, entry: Entry) -> None:
        row, answer = entry.candidate, entry.answer
        entry.alike = [each for each in entry.alike if each.id in self._free]
        if answer in ("", KEEP) and (self.if_alike != SAME or entry.is_close):  # not Marko, for Mario
            answer = self.if_alike
        if entry.alike:
            entry.note = _("Is this the same person as %(names)s?") % {"names": "; ".join(map(str, entry.alike))}
        elif row.repeats:
            entry.note = _("Row %(row)s has this name too, or nearly.") % {"row": row.repeats.row.number}
        # Namesakes are written alike. In another spelling, it is more likely one person who was typed in twice.
        is_unclear = entry.alike or (row.repeats and row.repeats.name != row.name)
        if row.doubtful and not (entry.answer or self.keep_doubtful):
            self._flag(entry, _("It may be a heading, a note or half a name."))
        elif answer == SAME and len(entry.alike) == 1:
            self._claim(entry, [entry.alike[0].id])
        elif not is_unclear or answer == NEW or (answer == DIFFERENT and not entry.was_listed):
            if username := self._taken.claim(row.name, row.username):
                entry.account, entry.is_new = Account(uuid4(), username, row.name, row.class_name), True
            else:
                self._flag(entry, _("Someone else has that username. Change it in the list, or leave it empty."))
