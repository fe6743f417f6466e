"""Who on a list is new.

An import remembers the name that it met each account under, so a member is known again after any renaming. Namesakes
are counted: a list with three of a name, of whom two were imported, makes one. Any other likeness is asked about.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from players.members import entries, names
from players.members.entries import Entry, Fault
from players.members.layout import Layout
from players.models import Membership, Player
from vatra_service.common.pacing import paced

# The answers about a row, besides a username. No username has a star.
SAME, DIFFERENT = "*same", "*different"
NAMESAKE = "*namesake"  # like DIFFERENT, but also where the name was imported before, so it makes one each time
_MOST_OFFERED = 10


class Account(NamedTuple):
    id: UUID
    username: str
    display_name: str


class Member(NamedTuple):
    entry: Entry
    username: str
    account: UUID | None = None  # the one that exists already


class Doubt(NamedTuple):
    entry: Entry
    accounts: list[Account]
    answer: str  # one of their usernames, DIFFERENT or NAMESAKE, and empty while it is open


@dataclass
class Plan:
    faults: list[Fault]
    last_numbers: dict[str, int]  # of each name's memberships, when they were read
    new: list[Member] = field(default_factory=list)
    known: list[Member] = field(default_factory=list)
    recognised: list[Member] = field(default_factory=list)  # by an answer, which is then remembered
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def existing(self) -> list[Member]:
        return sorted(self.known + self.recognised)

    @property
    def open_doubts(self) -> list[Doubt]:
        return [doubt for doubt in self.doubts if not doubt.answer]


def plan(layout: Layout, answers: Mapping[int, str], for_the_rest: str = "") -> Plan:
    """Only reads. `answers` are by row."""
    listed, faults = entries.read(layout)
    club = _Club()
    result = Plan(faults, club.last_numbers)
    strangers, namesakes = [], {}
    best_claim_first = sorted(listed, key=lambda each: (answers.get(each.row) == NAMESAKE, not each.username))
    for entry in paced(best_claim_first):
        account = club.claim_imported(entry)
        if account and answers.get(entry.row) != NAMESAKE:
            result.known.append(Member(entry, account.username, account.id))
        else:
            strangers.append(entry)
            namesakes[entry] = [account] if account else []
    given = {entry.username.lower() for entry in listed}
    club.find_likenesses(but=given)
    new = []
    for entry in paced(sorted(strangers, key=lambda each: each.row not in answers)):
        alike = namesakes[entry] or club.like(entry)
        account, answer = _decide(alike, answers.get(entry.row, for_the_rest))
        if alike:
            result.doubts.append(Doubt(entry, alike, answer))
        if account:
            club.claimed.add(account.id)
            result.recognised.append(Member(entry, account.username, account.id))
        elif alike and not answer:
            continue
        elif entry.username.lower() in club.by_username:
            cause = _("Someone else has that username. Change it in the list, or leave it empty.")
            faults.append(Fault(entry.row, f"{entry.name}, {entry.username}", cause))
        else:
            new.append(entry)
    free = names.Usernames(chain(club.by_username, given))
    result.new = [Member(entry, entry.username or free.claim(entry.name)) for entry in paced(sorted(new))]
    result.doubts.sort()
    faults.sort()
    return result


def _decide(alike: list[Account], answer: str) -> tuple[Account | None, str]:
    for account in alike:
        if answer.lower() == account.username.lower() or (answer == SAME and len(alike) == 1):
            return account, account.username
    return None, answer if answer in (DIFFERENT, NAMESAKE) else ""


class _Club:
    """The accounts that exist, each of which one row at most may claim."""

    def __init__(self) -> None:
        self.claimed: set[UUID] = set()
        self.by_username: dict[str, Account] = {}
        self.last_numbers: dict[str, int] = {}
        self._people: dict[UUID, Account] = {}
        self._by_name: dict[str, deque[Account]] = defaultdict(deque)
        self._by_both: dict[tuple[str, str], Account] = {}
        self._listed_with_username: set[UUID] = set()
        self._alike: dict[str, list[Account]] = defaultdict(list)
        players = Player.objects.filter(erased_at=None).order_by("joined_at", "username")
        for row in paced(players.values_list(*Account._fields, "guest", "automated").iterator(200)):
            account = Account(*row[:3])
            self.by_username[account.username.lower()] = account
            if not any(row[3:]):
                self._people[account.id] = account
        memberships = Membership.objects.order_by("number").values_list("player", "name", "number", "username")
        for player_id, name, number, username in paced(memberships.iterator(200)):
            if person := self._people.get(player_id):  # else it is newer than what we read, and storing will clash
                self.last_numbers[name] = number
                self._by_name[name].append(person)
                self._by_both[name, username] = self._by_both[name, names.digest(person.username)] = person
                if username:
                    self._listed_with_username.add(player_id)

    def claim_imported(self, entry: Entry) -> Account | None:
        name = names.digest(entry.name)
        if entry.username:
            account = self._by_both.get((name, names.digest(entry.username)))
        else:
            namesakes = self._by_name[name]
            while namesakes and namesakes[0].id in self.claimed:
                namesakes.popleft()
            account = namesakes[0] if namesakes else None
        if account is None or account.id in self.claimed:
            return None
        self.claimed.add(account.id)
        return account

    def find_likenesses(self, but: set[str]) -> None:
        """Among those whom no row has claimed, or names by their username."""
        for account in paced(self._people.values()):
            if account.id not in self.claimed and account.username.lower() not in but:
                for likeness in {names.loosely(account.display_name), names.loosely(account.username)}:
                    self._alike[likeness].append(account)

    def like(self, entry: Entry) -> list[Account]:
        holder = self.by_username.get(entry.username.lower())
        if holder:
            return [holder] if holder.id in self._people and holder.id not in self.claimed else []
        told_apart = self._listed_with_username if entry.username else ()
        alike = self._alike.get(names.loosely(entry.name), ())
        free = (account for account in alike if account.id not in self.claimed and account.id not in told_apart)
        return list(islice(free, _MOST_OFFERED))
