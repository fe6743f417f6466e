"""Counts a new guest against the code of their table, tournament or circle, so that a room can share one address."""

from typing import NamedTuple

from django.dispatch import Signal
from django.utils.translation import gettext_lazy as _

from players import rates
from vatra_service.api.problems import NOT_FOUND
from vatra_service.common.rates import Rate

looking_up = Signal()  # sent with the typed `code`. The app that owns the code returns an `Invitation`


class Invitation(NamedTuple):
    id: str
    has_room: bool
    guests: Rate


def count_new_guest(code: str | None, address: str) -> None:
    invitation = _find(code, address) if code else None
    if invitation and invitation.has_room:
        invitation.guests.take(invitation.id)
        rates.INVITED_GUESTS.take(address)
    else:
        rates.NEW_PLAYERS.take(address)


def _find(code: str, address: str) -> Invitation:
    results: dict[object, object] = dict(looking_up.send(None, code=code))
    found = next((result for result in results.values() if isinstance(result, Invitation)), None)
    rates.count_guess(None, address, right=found is not None)
    if found is None:
        raise NOT_FOUND(_("No table, tournament or circle has that code. Check it, or leave it out."))
    return found
