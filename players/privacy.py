"""Which accounts a reader may know of, apart from those that they meet at a table or in a tournament."""

from enum import Enum, auto
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q


class Clearance(Enum):
    NONE = auto()  # a guest, where a login is required
    PUBLIC = auto()
    MEMBERS = auto()  # a member, who also knows of the private members
    ALL = auto()  # staff, and the feed's readers

    def covers(self, private: bool, member: bool) -> bool:
        if self is Clearance.NONE:
            return False
        return not private or self is Clearance.ALL or (member and self is Clearance.MEMBERS)


class Reader(NamedTuple):
    player_id: UUID | None = None
    clearance: Clearance = Clearance.PUBLIC

    def hidden(self, path: str = "") -> Q:
        """Matches the accounts that this reader may not know of. `path` leads to the account, as `player__` does."""
        unknown = Q(pk__in=())
        for private in (True, False):
            for member in (True, False):
                if not self.clearance.covers(private, member):
                    unknown |= Q((f"{path}private", private), (f"{path}member", member))
        return unknown & ~Q((f"{path}pk", self.player_id)) if self.player_id else unknown
