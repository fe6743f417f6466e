"""Codes that sign a player in: their own, for another device, or from staff, in place of a password."""

from datetime import timedelta
from random import Random
from textwrap import wrap
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from players.models import Player, SignInCode
from players.tokens import digest_of
from vatra_service.common import clock, spelled_codes

OWN_LIFETIME = timedelta(minutes=10)
LENGTH = 16  # 76 bits


class Issued(NamedTuple):
    code: str
    stored: SignInCode
    replayed: bool


def issue(
    player: Player, token_digest: str, request_key: str | None = None, lifetime: timedelta = OWN_LIFETIME
) -> Issued:
    """Issues a code that ends with the token. Lock the player first. A repeated request derives the same code."""
    # The seed includes the date, and a code's row is kept past that day, so a used code is never issued again.
    seed = f"{clock.now().date()} {player.pk} {token_digest} {request_key}"
    chance = Random(salted_hmac(__name__, seed, algorithm="sha256").digest()) if request_key else None
    code = spelled_codes.generate(LENGTH, chance)
    own = {"by_staff": False, "token_id": token_digest, "expires_at": clock.now() + lifetime}
    stored, new = player.sign_in_codes.get_or_create(digest=digest_of(code), defaults=own)
    if new:
        player.sign_in_codes.exclude(pk=stored.pk).filter(by_staff=False, ended=False).update(ended=True)
    return Issued(grouped(code), stored, replayed=not new)


def grouped(code: str) -> str:
    return "-".join(wrap(code, 4))


def find(typed: str) -> SignInCode | None:
    working = SignInCode.objects.filter(ended=False, expires_at__gt=clock.now()).select_related("player")
    return working.filter(digest=digest_of(spelled_codes.normalise(typed))).first()


def link(base_url: str, code: str) -> str:
    """The code goes in the URL's fragment, which browsers do not send, so no server logs it."""
    return f"{base_url}/account#code={code}"
