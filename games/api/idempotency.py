"""Makes a request with an Idempotency-Key take effect once, for games and tournaments alike.

The request stores its key as a `Receipt`, in the same commit as its effect. A repeat therefore always fails, on that
receipt's primary key or on what the first request did. So only a failure needs to look the key up.
"""

from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple, TypeVar

import msgspec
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

T = TypeVar("T")


class Outcome(NamedTuple):
    table: GameSnapshot
    replayed: bool = False


def fingerprint(path: str, body: object) -> str:
    return sha256(msgspec.json.encode([path.lower(), body], order="sorted")).hexdigest()


def once(key: Key | None, perform: Callable[[], GameSnapshot]) -> Outcome:
    return Outcome(*perform_or_replay(key, perform, snapshots.load))


def recover(key: Key | None, failure: Exception, perform: Callable[[], GameSnapshot]) -> Outcome:
    """As `once`, for a request that has been performed already, and has failed."""
    return Outcome(*_replay(key, failure, perform, snapshots.load))


def perform_or_replay(key: Key | None, perform: Callable[[], T], load: Callable[[str], T]) -> tuple[T, bool]:
    """Returns the result, and whether it is a replay. `load` gives a replay's result from the receipt's subject."""
    try:
        return perform(), False
    except Exception as failure:
        return _replay(key, failure, perform, load)


def store(key: Key | None, subject: object) -> None:
    """For a `perform` with a transaction of its own. The engine stores a command's key itself."""
    if key:
        Receipt.objects.create(**key._asdict(), subject=str(subject), created_at=clock.now())


def _replay(key: Key | None, failure: Exception, perform: Callable[[], T], load: Callable[[str], T]) -> tuple[T, bool]:
    """Raises the failure again, unless the request failed because it is a repeat."""
    if not key or not isinstance(failure, IntegrityError | Refusal | Problem | RateExceeded):
        raise failure
    receipt = Receipt.objects.filter(player__pk=key.player_id, scope=key.scope, key=key.key).first()
    if receipt is None:
        raise failure
    if clock.now() - receipt.created_at <= KEY_LIFETIME:
        if receipt.fingerprint != key.fingerprint:
            raise key_reused()
        return load(str(receipt.subject)), True
    if not isinstance(failure, IntegrityError):
        raise failure
    # The key has expired, so this is a new request, which only the old receipt stood in the way of.
    Receipt.objects.filter(pk=receipt.pk, created_at=receipt.created_at).delete()
    return perform_or_replay(key, perform, load)
