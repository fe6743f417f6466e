"""Sign-in codes from staff, for one player or for many at once.

Only digests are stored. Each code is derived from its position on the sheet and a secret ticket that only the staff
member's browser holds, so a second click, a reload and a later page of a long sheet all show the same codes.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import timedelta
from random import Random
from uuid import UUID

from django.utils.crypto import salted_hmac

from players import sign_in_codes
from players.models import Player, SignInCode
from players.sign_in_codes import Issued
from players.tokens import digest_of
from vatra_service.common import clock, spelled_codes
from vatra_service.common.pacing import paced
from vatra_service.db import sql

LIFETIME = timedelta(days=365)
LIFETIME_BESIDE_A_PASSWORD = timedelta(days=30)


def codes(ticket: str, positions: Iterable[int]) -> list[str]:
    seeds = (salted_hmac(__name__, f"{ticket} {position}", algorithm="sha256").digest() for position in positions)
    return [spelled_codes.generate(sign_in_codes.LENGTH, Random(seed)) for seed in paced(seeds)]


def row(player_id: UUID, code: str, has_password: bool = False) -> sql.Row:
    expires_at = clock.now() + (LIFETIME_BESIDE_A_PASSWORD if has_password else LIFETIME)
    return {"digest": digest_of(code), "player_id": player_id, "by_staff": True, "expires_at": expires_at}


def replace(players: Sequence[Player], ticket: str) -> bool:
    """Issues new codes and ends the old ones. Returns False if the ticket was used before. Lock the players first."""
    if count(ticket):
        return False
    SignInCode.objects.filter(player__in=players, ended=False).update(ended=True)
    pairs = zip(players, codes(ticket, range(len(players))), strict=True)
    sql.insert(SignInCode, [row(player.pk, code, player.has_usable_password()) for player, code in pairs])
    return True


def count(ticket: str) -> int:
    """How many codes were issued with the ticket. Their positions have no gaps, so a binary search finds the last."""

    def is_free(position: int) -> bool:
        return not SignInCode.objects.filter(digest=digest_of(codes(ticket, [position])[0])).exists()

    return 0 if is_free(0) else bisect_left(range(2**16), True, key=is_free)


def working(ticket: str, positions: range) -> list[Issued]:
    drawn = {digest_of(code): code for code in codes(ticket, positions)}
    unended = SignInCode.objects.filter(ended=False, expires_at__gt=clock.now())
    stored = unended.select_related("player").prefetch_related("player__memberships").in_bulk(drawn)
    return [Issued(sign_in_codes.grouped(code), stored[key], True) for key, code in drawn.items() if key in stored]
