import re

import pytest

from games.models import Game
from games.services import presence
from tests.support.tables import Party

MINUTE = 60_000


def may_take_over(party, seat=1):
    return party.view(seat)["you"]["may_take_over"]


def test_a_seated_player_takes_over_after_five_minutes_and_starts(lobby, dan, clock, unchanged):
    clock.advance(5 * MINUTE - 1)
    assert not may_take_over(lobby)
    with unchanged():
        assert lobby.do(1, "take-over").refusal == "host_is_here"
    clock.advance(1)
    assert may_take_over(lobby)
    assert dan.post(f"{lobby.path}/take-over").refusal == "not_found"

    assert lobby.do(1, "take-over").ok["host"] == 1

    assert lobby.do(2, "take-over").refusal == "host_is_here"
    assert lobby.do(1, "take-over").ok["host"] == 1
    assert lobby.events(1)[-1]["type"] == "host_changed"
    assert lobby.do(0, "start").refusal == "not_host"
    lobby.do(1, "start").ok
    assert lobby.do(2, "take-over").refusal == "wrong_phase"


@pytest.mark.parametrize(
    "sign_of_life",
    [
        lambda party: party.view(0),
        lambda party: party.events(0),
        lambda party: party.people[0].get(f"{party.path}/stream"),
        lambda party: party.do(0, "bots").ok,
        lambda party: party.do(0, "agree", {"revision": 1}).ok,
        lambda party: presence.note_hosts([party.id]),
    ],
    ids=["reads", "polls", "opens a stream", "adds a bot", "does what changes nothing", "goes on following"],
)
def test_the_five_minutes_start_again_when_the_host(lobby, clock, sign_of_life):
    clock.advance(4 * MINUTE)
    sign_of_life(lobby)
    clock.advance(5 * MINUTE - 1)
    assert not may_take_over(lobby)
    assert lobby.do(1, "take-over").refusal == "host_is_here"
    clock.advance(1)
    assert may_take_over(lobby)


def test_whoever_inherits_a_lobby_has_their_own_five_minutes(lobby, clock):
    clock.advance(10 * MINUTE)
    lobby.do(0, "leave").ok
    assert not may_take_over(lobby, 2)


def test_only_the_host_keeps_a_lobby_open(lobby, dan, clock):
    deadline = lobby.view()["deadline"]
    clock.run(50 * MINUTE)
    dan.post("/games/join", {"code": lobby.view(1)["code"]}).ok
    dan.post(f"{lobby.path}/agree", {"revision": 1}).ok
    dan.patch("/me", {"display_name": "Dan the Man"}).ok
    dan.post(f"{lobby.path}/leave").ok
    assert lobby.view(1)["deadline"] == deadline
    assert lobby.do(0, "bots").ok["deadline"] > deadline


def test_a_ban_outlives_an_abandoned_rematch(finished, trio):
    ana, ben, cleo = trio
    for _ in range(2):
        rematch = Party(trio, finished.do(0, "rematch").ok["id"])
        if finished.do(1, "rematch").status == 200:
            ana.delete(f"{rematch.path}/players/{ben.player['id']}?ban=true").ok
        rematch.do(0, "leave").ok
        assert finished.do(1, "rematch").json["params"] == {"case": "banned"}

    reopened = finished.do(2, "rematch").ok

    assert ben.post("/games/join", {"code": reopened["code"]}).json["params"] == {"case": "banned"}
    assert cleo.get(f"/games/{reopened['id']}").ok["phase"] == "lobby"


def test_new_codes_have_no_vowels_and_old_ones_keep_working(trio, dan):
    games = [trio[0].post("/games").ok for _ in range(20)]
    assert not re.search("[AEIOUY]", "".join(game["code"] for game in games))
    Game.objects.filter(pk=games[0]["id"]).update(code="BEAUTY22")
    assert dan.post("/games/join", {"code": "beau-ty22"}).ok["id"] == games[0]["id"]
