"""Rates for accounts. Those by address leave room for a hall of 500 people behind one router."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext_noop as _

from vatra_service.common.rates import Rate
from vatra_service.db.database import UNREACHABLE

CALLS_BY_PLAYER = Rate(_("Too many requests. Try again in %(seconds)s s."), 1200, seconds=60)
BAD_TOKENS = Rate(_("Too many refused tokens from this address. Try again in %(seconds)s s."), 300, seconds=60)

# Calls without a token are counted in three kinds, so that those who only read cannot keep others from coming in.
CALLS_BY_ADDRESS = Rate(_("Too many requests from this address. Try again in %(seconds)s s."), 1200, seconds=60)
INVITATION_CALLS = Rate(_("Too many visitors from this address. Try again in %(seconds)s s."), 6000, seconds=60)
SIGN_IN_CALLS = Rate(_("Too many sign-ins from this address. Try again in %(seconds)s s."), 1200, seconds=60)

NEW_PLAYERS = Rate(_("Too many new players from this address. Try again in %(seconds)s s."), 100, seconds=600)
GUESTS_OF_A_TABLE = Rate(_("Too many new guests for this table. Try again in %(seconds)s s."), 40, seconds=600)
GUESTS_OF_A_TOURNAMENT = Rate(
    _("Too many new guests for this tournament. Try again in %(seconds)s s."), 1000, seconds=600
)
# Each guest can open tables, whose codes would let in more guests without end.
INVITED_GUESTS = Rate(_("Too many invited guests from this address. Try again in %(seconds)s s."), 2000, seconds=600)

FAILED_SIGN_INS = Rate(_("Too many failed sign-ins from this address. Try again in %(seconds)s s."), 100, seconds=300)
PASSWORD_CHECKS = Rate(_("Too many password checks. Try again in %(seconds)s s."), 10, seconds=300)
WRONG_PASSWORDS = Rate(_("Too many wrong passwords. Try again in %(seconds)s s."), 10, seconds=300)
# Far above what one address may try, so that one stranger cannot lock a player out.
WRONG_PASSWORDS_FROM_ANYWHERE = Rate(
    _("Too many wrong passwords for this account. Try again in %(seconds)s s."), 50, seconds=300
)

WRONG_CODES_BY_PLAYER = Rate(_("Too many wrong codes. Try again in %(seconds)s s."), 20, seconds=600)
WRONG_CODES_BY_ADDRESS = Rate(
    _("Too many wrong codes from this address. Try again in %(seconds)s s."), 100, seconds=600
)
# What the most new players of one address may guess together, so that invited guests add no guesses.
WRONG_CODES_BY_PLAYERS_OF_AN_ADDRESS = Rate(
    _("Too many wrong codes from players at this address. Try again in %(seconds)s s."), 2000, seconds=600
)


@contextmanager
def counting_failure(rate: Rate, who: str) -> Iterator[None]:
    """Counts one against `who`, unless the block ends without an error."""
    rate.take(who)
    try:
        yield
    except UNREACHABLE:
        rate.give_back(who)  # nothing was judged
        raise
    rate.give_back(who)


@contextmanager
def signing_in(username: str, address: str) -> Iterator[None]:
    account = username.strip().lower()
    with (
        counting_failure(FAILED_SIGN_INS, address),
        counting_failure(WRONG_PASSWORDS, f"{address} {account}"),
        counting_failure(WRONG_PASSWORDS_FROM_ANYWHERE, account),
    ):
        yield


def count_guess(player_id: str | None, address: str, right: bool) -> None:
    """Of a table's or a tournament's code. Past the limit a right one is refused too, or the refusals would tell."""
    as_a_player = [(WRONG_CODES_BY_PLAYER, player_id or ""), (WRONG_CODES_BY_PLAYERS_OF_AN_ADDRESS, address)]
    counts = as_a_player if player_id else [(WRONG_CODES_BY_ADDRESS, address)]
    for rate, who in counts:
        rate.take(who)
    for rate, who in counts if right else ():
        rate.give_back(who)
