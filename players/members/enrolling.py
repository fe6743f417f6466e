"""Stores a plan, all or nothing. Every statement is made ready first, so that SQLite's one lock is held briefly."""

import secrets
import uuid
from collections import Counter
from collections.abc import Callable

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import IntegrityError, OperationalError, transaction

from players import accounts, cards
from players.members import names
from players.members.matching import Plan
from players.models import Membership, Player, SignInCode
from vatra_service.common import clock
from vatra_service.common.pacing import paced
from vatra_service.db import database, locks, sql

Statement = Callable[[], None]


class PlanOutdated(Exception):
    """Another import or a registration changed the accounts after the plan was made. Nothing was stored."""


def enrol(plan: Plan, ticket: str, record: Callable[[list[uuid.UUID]], Statement] | None = None) -> list[str]:
    """Returns the new members' codes. `record` is given their ids, for a statement to be stored with them."""
    ids, now = [uuid.uuid4() for _ in plan.new], clock.now()
    codes = cards.codes(ticket, range(len(ids)))
    players = [
        {
            "id": player_id,
            "username": member.username,
            "display_name": member.candidate.name,
            "password": UNUSABLE_PASSWORD_PREFIX + secrets.token_hex(20),
            "joined_at": now,
            "member": True,
            "private": True,
        }
        for player_id, member in paced(zip(ids, plan.new, strict=True))
    ]
    statements = [
        sql.ready_insert(Player, players),
        sql.ready_insert(Membership, _memberships(plan, ids)),
        sql.ready_insert(SignInCode, [cards.row(*pair) for pair in paced(zip(ids, codes, strict=True))]),
        *([record(ids)] if record else []),
    ]
    try:
        with transaction.atomic():
            for statement in statements:
                statement()
            recognised = locks.lock(Player, [member.account for member in plan.recognised])
            if joining := [player for player in recognised if not player.member]:
                Player.objects.filter(pk__in=[player.pk for player in joining]).update(member=True, private=True)
                accounts.note_privacy_change(*joining)
    except IntegrityError as error:
        raise PlanOutdated from error
    except OperationalError as error:
        if database.met_a_lock(error):
            raise PlanOutdated from error
        raise
    return codes


def _memberships(plan: Plan, new_ids: list[uuid.UUID]) -> list[sql.Row]:
    """Two imports that were planned at once give a name the same number, and a unique constraint stops the second."""
    numbers, rows = Counter(plan.last_numbers), []
    player_ids = [*new_ids, *(member.account for member in plan.recognised)]
    for player_id, (candidate, *_) in paced(zip(player_ids, plan.new + plan.recognised, strict=True)):
        name, username = names.digest(candidate.name), names.digest(candidate.username)
        numbers[name] += 1
        rows.append({"player_id": player_id, "name": name, "number": numbers[name], "username": username})
    return rows
