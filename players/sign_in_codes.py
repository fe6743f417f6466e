"""Codes that sign a player in once: their own, for another device, or from staff, in place of a password."""

from datetime import timedelta
from random import Random
from textwrap import wrap
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from players.models import Player, SignInCode
from players.tokens import digest_of
from vatra_service.common import clock, spelled_codes

OWN_LIFETIME = timedelta(minutes=10)
STAFF_LIFETIME = timedelta(days=30)
LENGTH = 16  # 76 bits


class Issued(NamedTuple):
    code: str
    stored: SignInCode
    replayed: bool


def issue(player: Player, by_staff: bool = False, request_key: str | None = None) -> Issued:
    """Needs the player's lock. The code is not kept, so a repeated request draws the same one from its key."""
    seed = f"{clock.now().date()} {request_key}"  # a code's row outlasts its day, so none is ever made twice
    chance = Random(salted_hmac(__name__, seed, algorithm="sha256").digest()) if request_key else None
    code = spelled_codes.draw(LENGTH, chance)
    expires_at = clock.now() + (STAFF_LIFETIME if by_staff else OWN_LIFETIME)
    stored, new = player.sign_in_codes.get_or_create(
        digest=digest_of(code), defaults={"by_staff": by_staff, "expires_at": expires_at}
    )
    if new:
        player.sign_in_codes.exclude(pk=stored.pk).filter(ended=False).update(ended=True)
    return Issued(grouped(code), stored, replayed=not new)


def grouped(code: str) -> str:
    return "-".join(wrap(code, 4))


def find(typed: str) -> SignInCode | None:
    working = SignInCode.objects.filter(ended=False, expires_at__gt=clock.now()).select_related("player")
    return working.filter(digest=digest_of(spelled_codes.as_drawn(typed))).first()


def link(base_url: str, code: str) -> str:
    """A fragment reaches no server's log."""
    return f"{base_url}/account#code={code}"
