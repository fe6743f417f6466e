"""Rates for accounts. Those by address leave room for a hall of people behind one router."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext_noop as _

from vatra_service.common.database import UNREACHABLE
from vatra_service.common.rates import Rate

CALLS_BY_PLAYER = Rate(_("Too many requests. Try again in %(seconds)s s."), 1200, seconds=60)
CALLS_BY_ADDRESS = Rate(_("Too many requests from this address. Try again in %(seconds)s s."), 1200, seconds=60)
BAD_TOKENS = Rate(_("Too many refused tokens from this address. Try again in %(seconds)s s."), 300, seconds=60)
NEW_PLAYERS = Rate(_("Too many new players from this address. Try again in %(seconds)s s."), 100, seconds=600)
SIGN_INS = Rate(_("Too many sign-ins from this address. Try again in %(seconds)s s."), 100, seconds=300)
PASSWORD_CHECKS = Rate(_("Too many password checks. Try again in %(seconds)s s."), 10, seconds=300)
WRONG_PASSWORDS = Rate(_("Too many wrong passwords. Try again in %(seconds)s s."), 10, seconds=300)
# Far above what one address may try, so that one stranger cannot lock a player out.
WRONG_PASSWORDS_FROM_ANYWHERE = Rate(
    _("Too many wrong passwords for this account. Try again in %(seconds)s s."), 50, seconds=300
)


@contextmanager
def signing_in(username: str, address: str) -> Iterator[None]:
    """Counts a wrong password, unless the block ends without an error."""
    account = username.strip().lower()
    SIGN_INS.take(address)
    WRONG_PASSWORDS.take(f"{address} {account}")
    WRONG_PASSWORDS_FROM_ANYWHERE.take(account)
    try:
        yield
    except UNREACHABLE:
        _give_back(account, address)  # no password was judged
        raise
    _give_back(account, address)


def _give_back(account: str, address: str) -> None:
    WRONG_PASSWORDS.give_back(f"{address} {account}")
    WRONG_PASSWORDS_FROM_ANYWHERE.give_back(account)
