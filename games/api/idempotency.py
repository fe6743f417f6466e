from collections.abc import Callable
from typing import NamedTuple

from django.db import IntegrityError

from games.engine.commands import Key
from games.models import Receipt
from games.models.game import KEY_LIFETIME
from games.rules.refusals import Refusal
from games.selectors import snapshots
from games.selectors.snapshots import GameSnapshot
from vatra_service.api.problems import Problem, key_reused
from vatra_service.common import clock
from vatra_service.common.rates import RateExceeded


class Outcome(NamedTuple):
    table: GameSnapshot
    replayed: bool = False


def once(key: Key | None, perform: Callable[[], GameSnapshot]) -> Outcome:
    """Performs a request unless it has succeeded before. `perform` stores the key together with its effect."""
    try:
        return Outcome(perform())
    except Exception as failure:
        return recover(key, failure, perform)


def recover(key: Key | None, failure: Exception, perform: Callable[[], GameSnapshot]) -> Outcome:
    """Replays a request that failed because it is a repeat. Any other failure is raised again.

    A repeat always fails, on the stored key or on what its first sending did, so a success needs no lookup.
    """
    if not key or not isinstance(failure, IntegrityError | Refusal | Problem | RateExceeded):
        raise failure
    receipt = Receipt.objects.filter(player__pk=key.player_id, scope=key.scope, key=key.key).first()
    if receipt is None:
        raise failure
    if clock.now() - receipt.created_at <= KEY_LIFETIME:
        return _replay(receipt, key)
    if not isinstance(failure, IntegrityError):
        raise failure
    Receipt.objects.filter(pk=receipt.pk, created_at=receipt.created_at).delete()
    return once(key, perform)


def _replay(receipt: Receipt, key: Key) -> Outcome:
    if receipt.fingerprint != key.fingerprint:
        raise key_reused()
    return Outcome(snapshots.load(str(receipt.game_id)), replayed=True)
