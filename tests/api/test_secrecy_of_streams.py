"""Two games that differ only in hidden cards look the same, byte for byte, through every way of following."""

import re

import pytest

from tests.support.api import Api
from tests.support.sockets import through_the_socket
from tests.support.tables import Party

# Seat 2 holds the same in both. The others' hands differ, seat 1's by a set, and so does the card that is passed.
DEALS = (("QS QH KS KH / AS AH AD AC / QD QC KD KC", "QS"), ("AS AH QS KH / AD AC QH KS / QD QC KD KC", "AS"))


@pytest.mark.parametrize("by_socket", [False, True])
@pytest.mark.parametrize("route", ["/me/stream", "{game}/stream"])
@pytest.mark.parametrize("viewer", ["third seat", "organiser", "giver's read token", "receiver's read token"])
def test_hidden_cards_change_nothing_that_is_sent(dan, trio, viewer, route, by_socket):
    tokens = {"third seat": trio[2], "organiser": dan}
    tokens |= {"giver's read token": trio[0].scoped("read"), "receiver's read token": trio[1].scoped("read")}
    person = Api(through_the_socket, tokens[viewer].token) if by_socket else tokens[viewer]

    def seen(hands, card):
        party = Party.organise(dan, trio)
        Party([dan], party.id).deal(hands)
        party.do(0, "pass", {"card": card}).ok
        sent = person.get(route.format(game=party.path) + "?after=0").content.decode()
        code = party.view()["code"]
        for seat in range(3):
            party.do(seat, "leave")
        return re.sub(f"{party.id}|{code}", "", sent)

    one, other = (seen(*deal) for deal in DEALS)

    assert '"phase":"passing"' in one
    assert one == other
