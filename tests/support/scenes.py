"""Games on a sandbox for pages to show. Unless a test says otherwise, seat 0 begins, 1 has the aces, and 2 loses."""

import os

from games.rules.cards import deck_for, traveling_card_for
from tests.support import sandbox
from tests.support.sandbox import expire, script, wait_for
from tests.support.tables import Party
from tests.support.tournaments import Night, show_up

NAMES = ("Otter", "Magpie", "Lynx")
UNHURRIED = sandbox.UNHURRIED | {"bot_delay_ms": 0}
DECK = "AS KH QD JC 7H"  # whoever names 7H owes one penalty of each suit
_A_LONG_TIME_MS = 60_000


def gather(visitors, names=NAMES, people=None, **setup):
    return Party.gather(people or [visitors.api.guest(name) for name in names], **UNHURRIED | setup)


def dealt(visitors, holder=1, **setup):
    return stack_the_cards(gather(visitors, **setup), holder).start()


def stack_the_cards(party, holder=1, first=0):
    """Scripts a lobby. `holder` gets the four aces, and nobody else a set. `first` begins, with any traveling card."""
    view = party.view()
    seats = len(view["seats"])
    aces, others = deck_for(seats)[:4], deck_for(seats)[4:]
    hands = [others[place :: seats - 1] for place in range(seats - 1)]
    hands.insert(holder, aces)
    if view["options"]["traveling_card"]:
        hands[first] += (traveling_card_for(seats),)
    return script(party, " / ".join(map(" ".join, hands)), DECK, dealer=(first - 1) % seats)


def pass_on(party, *seats):
    """Each passes their last card, which is never one of a set of aces."""
    for seat in seats:
        party.do(seat, "pass", {"card": party.view(seat)["you"]["passable"][-1]}).ok


def slam_first(party, *seats):
    for seat in seats:
        party.slam(seat, reaction_ms=0).ok


def slam_last(party, seat=2):
    """Reports so long a time that it counts in full, however busy the machine is. Returns the view with the verdict."""
    party.slam(seat, reaction_ms=_A_LONG_TIME_MS).ok
    return wait_for(party, lambda view: view["phase"] != "reacting")


def race(party):
    party.do(1, "fire").ok
    slam_first(party, 0, *range(3, len(party.people)))
    return slam_last(party)


def draw(party):
    party.do(2, "punishment/name", {"card": "7H"}).ok
    party.do(1, "punishment/reveal", {"all": True}).ok
    return party


def finish(party):
    race(party)
    return draw(party)


def won_against_bots(visitors, *people):
    party = dealt(visitors, holder=0, people=list(people), bots=["easy", "hard"])
    party.do(0, "fire").ok
    while expire(party)["phase"] != "finished":
        pass
    return party


def night_of(visitors, size, **setup):
    """A tournament, and the guests who have entered it."""
    organiser = visitors.api.register(f"organiser-{os.urandom(4).hex()}")
    people = [visitors.api.guest(name) for name in (*NAMES, *(f"Hare {number}" for number in range(size)))[:size]]
    return Night(organiser, people, options=UNHURRIED, **setup), people


def play_a_round(night):
    for party in night.seat():
        finish(show_up(stack_the_cards(party)))


def end_the_quick_lobbies(visitors):
    """So that the next caller of quick match gets a table of their own."""
    while quick := [game for game in visitors.api.everything("/games?phase=lobby&limit=100") if game["quick"]]:
        visitors.api.post(f"/sandbox/games/{quick[0]['id']}/expire")  # its own time may just have run out
