"""Rates for accounts. Those by address leave room for a hall of people behind one router."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

from vatra_service.common.rates import Rate

CALLS_BY_PLAYER = Rate("requests", 1200, seconds=60)
CALLS_BY_ADDRESS = Rate("requests from this address", 1200, seconds=60)
BAD_TOKENS = Rate("refused tokens from this address", 300, seconds=60)
NEW_PLAYERS = Rate("new players from this address", 100, seconds=600)
SIGN_INS = Rate("sign-ins from this address", 100, seconds=300)
PASSWORD_CHECKS = Rate("password checks", 10, seconds=300)
WRONG_PASSWORDS = Rate("wrong passwords", 10, seconds=300)
# Far above what one address may try, so that one stranger cannot lock a player out.
WRONG_PASSWORDS_FROM_ANYWHERE = Rate("wrong passwords for this account", 50, seconds=300)


@contextmanager
def signing_in(username: str, address: str) -> Iterator[None]:
    """Counts a wrong password, unless the block ends without an error."""
    account = username.strip().lower()
    SIGN_INS.take(address)
    WRONG_PASSWORDS.take(f"{address} {account}")
    WRONG_PASSWORDS_FROM_ANYWHERE.take(account)
    try:
        yield
    except (OperationalError, InterfaceError):
        _give_back(account, address)  # no password was judged
        raise
    _give_back(account, address)


def _give_back(account: str, address: str) -> None:
    WRONG_PASSWORDS.give_back(f"{address} {account}")
    WRONG_PASSWORDS_FROM_ANYWHERE.give_back(account)
