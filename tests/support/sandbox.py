"""Known games on a server that was started with `sandbox=True`. docs/testing.md describes the routes."""

from tests.support.api import Api
from tests.support.tables import Party

# No deadline falls due by itself while a test runs. A test that wants one calls `expire`.
UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30, "pause_seconds": 30}


def staged(api, phase, options=None, **wish):
    """Three new guests, unless `seats` says more, whose game is in this phase. Seat 1 wins, and seat 2 loses."""
    made = api.post("/sandbox/games", {"seats": 3, "phase": phase, "options": UNHURRIED | (options or {})} | wish).ok
    people = [Api(api.send, token) for token in made["tokens"]]
    for person in people:
        person.player = person.get("/me").ok
    return Party(people, made["game"]["id"])


def script(party, hands=None, deck=None, **fields):
    """Fixes the next deal, written as "AS AH KD QC / ...", and the top of the punishment's deck, as "QH 2C"."""
    if hands:
        fields["hands"] = [hand.split() for hand in hands.split("/")]
    if deck:
        fields["deck"] = deck.split()
    _anyone(party).post(f"/sandbox{party.path}/script", fields).ok
    return party


def expire(party):
    """Applies the game's deadline now, and returns the spectator's view."""
    return _anyone(party).post(f"/sandbox{party.path}/expire").ok


def wait_for(party, fact, seat=0):
    """Returns the seat's first view of which `fact` is true. Between looks it waits for the next event."""
    view = party.view(seat)
    while not fact(view):
        update = party.people[seat].get(f"{party.path}/events?after={view['seq']}&wait=30").ok
        assert update["events"], f"nothing happened for 30 s in {view['phase']}"
        view = update["game"]
    return view


def _anyone(party):
    return Api(party.people[0].send)
