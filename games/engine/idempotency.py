from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.db import IntegrityError

from games.models import Receipt
from games.rules.refusals import Refusal
from games.selectors import snapshots
from games.selectors.snapshots import GameSnapshot
from vatra_service.api.problems import Problem, key_reused
from vatra_service.common import clock
from vatra_service.common.rates import RateExceeded

KEY_LIFETIME = timedelta(hours=24)


class Key(NamedTuple):
    player_id: str
    scope: str
    key: str
    fingerprint: str  # of the request


class Answer(NamedTuple):
    table: GameSnapshot
    replayed: bool


def once(key: Key | None, perform: Callable[[], GameSnapshot]) -> Answer:
    """Performs a request unless it has succeeded before. `perform` stores the key together with its effect.

    So a repeat fails, on the stored key or on what the first request did to the game, and only a failure looks it up.
    """
    try:
        return Answer(perform(), replayed=False)
    except (IntegrityError, Refusal, Problem, RateExceeded) as failure:
        receipt = key and Receipt.objects.filter(player__pk=key.player_id, scope=key.scope, key=key.key).first()
        if not key or not receipt:
            raise
        if clock.now() - receipt.created_at <= KEY_LIFETIME:
            return _replay(receipt, key)
        if not isinstance(failure, IntegrityError):
            raise
    Receipt.objects.filter(pk=receipt.pk, created_at=receipt.created_at).delete()
    return once(key, perform)


def _replay(receipt: Receipt, key: Key) -> Answer:
    if receipt.fingerprint != key.fingerprint:
        raise key_reused()
    return Answer(snapshots.load(str(receipt.game_id)), replayed=True)
