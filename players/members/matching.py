"""Decides who on a list is new.

An import stores the name that its list had for each account, so a later import recognises a member who has been
renamed. Namesakes are counted: if a list has three of one name and two were imported before, one account is made. Staff
are asked about any other row that resembles an account.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from players.members import candidates, names
from players.members.candidates import Candidate, Fault
from players.members.layout import Layout
from players.models import Membership, Player
from vatra_service.common.pacing import paced

# What staff can choose for a row, besides an account's username. No username has a star.
SAME, DIFFERENT = "*same", "*different"
NAMESAKE = "*namesake"  # like DIFFERENT, but makes a new account even if the name was imported before
_MOST_OFFERED = 10


class Account(NamedTuple):
    id: UUID
    username: str
    display_name: str


class Member(NamedTuple):
    candidate: Candidate
    username: str
    account: UUID | None = None  # the one that exists already


class PossibleMatch(NamedTuple):
    candidate: Candidate
    accounts: list[Account]
    choice: str  # one of their usernames, DIFFERENT or NAMESAKE. Empty until staff have chosen


@dataclass
class Plan:
    faults: list[Fault]
    last_numbers: dict[str, int]  # of each name's memberships, when they were read
    new: list[Member] = field(default_factory=list)
    known: list[Member] = field(default_factory=list)
    recognised: list[Member] = field(default_factory=list)  # staff chose the account, and the import stores that
    possible_matches: list[PossibleMatch] = field(default_factory=list)

    @property
    def existing(self) -> list[Member]:
        return sorted(self.known + self.recognised)

    @property
    def unresolved_matches(self) -> list[PossibleMatch]:
        return [possible_match for possible_match in self.possible_matches if not possible_match.choice]


def plan(layout: Layout, choices: Mapping[int, str], for_the_rest: str = "") -> Plan:
    """Changes nothing in the database. `choices` are by row number."""
    listed, faults = candidates.read(layout)
    existing = _ExistingAccounts()
    result = Plan(faults, existing.last_numbers)
    unmatched, namesakes = [], {}
    best_claim_first = sorted(listed, key=lambda each: (choices.get(each.row) == NAMESAKE, not each.username))
    for candidate in paced(best_claim_first):
        account = existing.claim_imported(candidate)
        if account and choices.get(candidate.row) != NAMESAKE:
            result.known.append(Member(candidate, account.username, account.id))
        else:
            unmatched.append(candidate)
            namesakes[candidate] = [account] if account else []
    given = {candidate.username.lower() for candidate in listed}
    existing.index_similar_names(but=given)
    new = []
    for candidate in paced(sorted(unmatched, key=lambda each: each.row not in choices)):
        alike = namesakes[candidate] or existing.like(candidate)
        account, choice = _decide(alike, choices.get(candidate.row, for_the_rest))
        if alike:
            result.possible_matches.append(PossibleMatch(candidate, alike, choice))
        if account:
            existing.claimed.add(account.id)
            result.recognised.append(Member(candidate, account.username, account.id))
        elif alike and not choice:
            continue
        elif candidate.username.lower() in existing.by_username:
            cause = _("Someone else has that username. Change it in the list, or leave it empty.")
            faults.append(Fault(candidate.row, f"{candidate.name}, {candidate.username}", cause))
        else:
            new.append(candidate)
    free = names.Usernames(chain(existing.by_username, given))
    result.new = [
        Member(candidate, candidate.username or free.claim(candidate.name)) for candidate in paced(sorted(new))
    ]
    result.possible_matches.sort()
    faults.sort()
    return result


def _decide(alike: list[Account], choice: str) -> tuple[Account | None, str]:
    for account in alike:
        if choice.lower() == account.username.lower() or (choice == SAME and len(alike) == 1):
            return account, account.username
    return None, choice if choice in (DIFFERENT, NAMESAKE) else ""


class _ExistingAccounts:
    """The accounts that exist. Each can be matched to one row at most, which then has claimed it."""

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
            # An account that is missing was imported after the query above. Storing our plan will then fail.
            if person := self._people.get(player_id):
                self.last_numbers[name] = number
                self._by_name[name].append(person)
                self._by_both[name, username] = self._by_both[name, names.digest(person.username)] = person
                if username:
                    self._listed_with_username.add(player_id)

    def claim_imported(self, candidate: Candidate) -> Account | None:
        name = names.digest(candidate.name)
        if candidate.username:
            account = self._by_both.get((name, names.digest(candidate.username)))
        else:
            namesakes = self._by_name[name]
            while namesakes and namesakes[0].id in self.claimed:
                namesakes.popleft()
            account = namesakes[0] if namesakes else None
        if account is None or account.id in self.claimed:
            return None
        self.claimed.add(account.id)
        return account

    def index_similar_names(self, but: set[str]) -> None:
        """Leaves out the accounts that a row has claimed, and those whose usernames are in `but`."""
        for account in paced(self._people.values()):
            if account.id not in self.claimed and account.username.lower() not in but:
                for loose_name in {names.loosely(account.display_name), names.loosely(account.username)}:
                    self._alike[loose_name].append(account)

    def like(self, candidate: Candidate) -> list[Account]:
        holder = self.by_username.get(candidate.username.lower())
        if holder:
            return [holder] if holder.id in self._people and holder.id not in self.claimed else []
        told_apart = self._listed_with_username if candidate.username else ()
        alike = self._alike.get(names.loosely(candidate.name), ())
        free = (account for account in alike if account.id not in self.claimed and account.id not in told_apart)
        return list(islice(free, _MOST_OFFERED))
