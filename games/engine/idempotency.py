from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.db import IntegrityError

from games.models import Receipt
from games.rules.refusals import Refusal
from games.selectors import tables
from games.selectors.tables import Table
from vatra_service.api.problems import Problem, ProblemType
from vatra_service.common import clock

KEY_LIFETIME = timedelta(hours=24)
KEY_REUSED = ProblemType(422, "idempotency_key_reused", "Idempotency key reused")


class Key(NamedTuple):
    player_id: str
    scope: str
    key: str
    fingerprint: str  # of the request


class Answer(NamedTuple):
    table: Table
    replayed: bool


def once(key: Key | None, perform: Callable[[Key | None], Table]) -> Answer:
    """Performs a request unless it has succeeded before. `perform` stores the key together with its effect."""
    if key is None:
        return Answer(perform(None), replayed=False)
    if replay := _replay(key):
        return replay
    try:
        return Answer(perform(key), replayed=False)
    except (IntegrityError, Refusal, Problem):
        # A concurrent repeat fails here, on the stored key or on what the first request did to the game.
        if replay := _replay(key):
            return replay
        raise


def _replay(key: Key) -> Answer | None:
    receipts = Receipt.objects.filter(player__pk=key.player_id, scope=key.scope, key=key.key)
    receipt = receipts.first()
    if receipt is None:
        return None
    if clock.now() - receipt.created_at > KEY_LIFETIME:
        receipts.filter(created_at=receipt.created_at).delete()
        return None
    if receipt.fingerprint != key.fingerprint:
        raise KEY_REUSED("That Idempotency-Key was used for another request. Make a new key for each request.")
    return Answer(tables.load(str(receipt.game_id)), replayed=True)
