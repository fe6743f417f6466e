"""Each refusal has its code and its status, comes in the promised order, and changes nothing."""

import json

import pytest

from games.services import account_effects
from players.models import Player
from tests.support.api import Api

MOVES = {
    "pass": {"card": "QS"},
    "accept": None,
    "refuse": None,
    "fire": None,
    "slam": {"fire_id": "a guess"},
    "resume": None,
    "punishment/name": {"card": "7H"},
    "punishment/reveal": None,
    "punishment/settle": {"status": "served"},
    "rematch": None,
}
ARRANGEMENTS = {"agree": {"revision": 1}, "bots": None, "start": None}
TYPO = {"typo": 1}


@pytest.fixture
def refuses(unchanged):
    def check(party, *cases):
        with unchanged():
            answers = [party.do(seat, route, body) for seat, route, body, _ in cases]
        assert [f"{answer.status} {answer.refusal}" for answer in answers] == [case[-1] for case in cases]

    return check


def test_no_move_is_made_in_a_lobby(lobby, refuses):
    refuses(lobby, *((0, route, body, "409 wrong_phase") for route, body in MOVES.items()))


def test_nothing_is_arranged_after_the_start(passing, refuses, unchanged):
    refuses(passing, *((0, route, body, "409 wrong_phase") for route, body in ARRANGEMENTS.items()))
    with unchanged():
        for route in ("bots/1", f"players/{passing.people[1].player['id']}"):
            assert passing.people[0].delete(f"{passing.path}/{route}").refusal == "wrong_phase"


def test_the_token_comes_first_then_sight_then_the_seat_then_the_body(api, lobby, dan, unchanged):
    routes = [*MOVES, *ARRANGEMENTS, "leave"]

    def refusals(caller):
        with unchanged():
            answers = [caller.post(f"{lobby.path}/{route}", TYPO) for route in routes]
        return {(answer.status, answer.refusal) for answer in answers}

    assert refusals(api) == refusals(Api(token="stale")) == {(401, "not_authenticated")}
    assert refusals(dan) == {(404, "not_found")}
    lobby.people[0].patch(lobby.path, {"visibility": "public"}).ok
    assert refusals(dan) == {(403, "not_seated")}
    assert refusals(lobby.people[0]) == {(400, "invalid")}


def test_an_unreadable_body_comes_after_the_account_and_before_the_game(api, lobby, dan):
    path = f"{lobby.path}/pass"

    assert dan.post(path, raw=b"{").refusal == "malformed"
    assert dan.post(path, raw=b"card=AS", headers={"Content-Type": "text/plain"}).refusal == "unsupported_media_type"
    assert dan.post(path, {"card": "A" * 3_000_000}).refusal == "too_large"
    assert api.post(path, raw=b"{").refusal == "not_authenticated"
    account_effects.suspend(Player.objects.get(username="dan"))
    assert dan.post(path, raw=b"{").refusal == "account_suspended"


def test_only_the_host_arranges_whatever_the_body_and_the_phase(passing, unchanged):
    ben, path = passing.people[1], passing.path

    with unchanged():
        answers = [
            ben.patch(path, TYPO),
            ben.post(f"{path}/bots", TYPO),
            ben.post(f"{path}/start", TYPO),
            ben.delete(f"{path}/bots/9"),
            ben.delete(f"{path}/players/{ben.player['id']}?ban=perhaps"),
        ]

    assert {(answer.status, answer.refusal) for answer in answers} == {(403, "not_host")}


def test_refusals_while_passing(traveling, refuses):
    refuses(
        traveling,
        (1, "pass", {"card": "1X"}, "400 invalid"),
        (1, "pass", {"card": "AS"}, "409 not_your_turn"),
        (0, "pass", {"card": "KS"}, "409 card_not_held"),
        (2, "accept", None, "409 no_offer"),
        (1, "refuse", None, "409 no_offer"),
        (0, "fire", None, "409 holds_traveling_card"),
        (1, "fire", None, "409 no_four_of_a_kind"),
        (0, "resume", None, "409 wrong_phase"),
    )
    traveling.do(0, "pass", {"card": "2C"}).ok
    refuses(
        traveling,
        (1, "pass", {"card": "KS"}, "409 not_your_turn"),
        (0, "pass", {"card": "KS"}, "409 offer_pending"),
        (0, "accept", None, "409 not_your_turn"),
        (2, "refuse", None, "409 not_your_turn"),
    )
    traveling.do(1, "refuse").ok
    refuses(traveling, (0, "pass", {"card": "2C"}, "409 card_was_refused"), (1, "refuse", None, "409 no_offer"))


def test_refusals_in_the_race(traveling, refuses, clock):
    traveling.do(0, "pass", {"card": "2C"}).ok
    traveling.do(1, "accept").ok
    right = {"fire_id": traveling.do(0, "fire").ok["hand"]["fire"]["id"]}
    refuses(
        traveling,
        (1, "pass", {"card": "2C"}, "409 wrong_phase"),
        (1, "fire", None, "409 holds_traveling_card"),
        (2, "fire", None, "409 no_four_of_a_kind"),
        (1, "slam", {"fire_id": "a guess"}, "409 wrong_fire_id"),
        (0, "slam", right, "409 already_slammed"),
    )
    traveling.slam(1).ok
    refuses(traveling, (1, "slam", right, "409 already_slammed"), (1, "fire", None, "409 already_slammed"))
    clock.run(5500)
    refuses(traveling, (2, "slam", right, "409 wrong_phase"))


def test_refusals_in_the_punishment(naming, refuses):
    served = {"status": "served"}
    refuses(
        naming,
        (2, "punishment/name", {"card": "JOKER"}, "400 invalid"),
        (1, "punishment/name", {"card": "7H"}, "409 not_your_turn"),
        (1, "punishment/reveal", None, "409 wrong_phase"),
    )
    naming.do(2, "punishment/name", {"card": "7H"}).ok
    refuses(
        naming, (2, "punishment/reveal", None, "409 not_your_turn"), (1, "punishment/settle", served, "409 wrong_phase")
    )
    naming.play_until("finished")
    refuses(
        naming,
        (1, "punishment/settle", {"status": "owed"}, "400 invalid"),
        (2, "punishment/settle", served, "403 not_allowed"),
        (0, "leave", None, "409 wrong_phase"),
    )
    naming.do(1, "punishment/settle", served).ok
    refuses(naming, (1, "punishment/settle", served, "409 already_settled"))


ODD_VALUES = [None, True, -1, 10**30, 10**400, 1.5e308, "\0", "\ud800", "ß" * 300, [[]], {"\0": {}}]


def test_odd_bodies_are_refused_and_never_crash(passing, unchanged):
    ana, path = passing.people[0], passing.path
    fields = {
        f"{path}/pass": ["card"],
        f"{path}/slam": ["fire_id", "reaction_ms"],
        f"{path}/agree": ["revision"],
        f"{path}/bots": ["level"],
        f"{path}/punishment/reveal": ["all"],
        f"{path}/punishment/settle": ["status"],
        "/games/join": ["code"],
        "/games": ["visibility", "options", "plan", "penalties"],
    }
    with unchanged():
        for value in ODD_VALUES:
            for route, names in fields.items():
                assert 400 <= ana.post(route, dict.fromkeys(names, value), key="k").status < 500
            nested = {"options": {"max_players": value, "traveling_card": value}, "penalties": {"clubs": value}}
            assert ana.post("/games", nested).status == 400
            assert ana.post(f"{path}/fire", raw=json.dumps(value).encode(), key="k").status == 400


def test_odd_queries_never_crash(passing):
    ana, path = passing.people[0], passing.path
    queries = ["/games?phase=", "/games?mine=", "/games?limit=", "/games?cursor=", "/invitations/", f"{path}?code="]
    queries += [f"{path}/{rest}" for rest in ("events?after=", "events?wait=", "stream?after=", "hands?cursor=")]

    for value in ("%00", "%FF", "-1", "9" * 5000, "9" * 30, "nan", "%E2%99%A0"):
        assert {ana.get(query + value).status for query in queries} <= {200, 400, 404}
