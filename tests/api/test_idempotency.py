import pytest

DAY_MS = 24 * 3600 * 1000
QUEEN = {"card": "QS"}


def replayed(answer):
    return answer.headers.get("Idempotent-Replayed") == "true"


def test_a_repeat_does_nothing_and_answers_with_the_current_view(passing, unchanged):
    first = passing.do(0, "pass", QUEEN, key="k")
    passing.do(1, "pass", QUEEN).ok

    with unchanged():
        again = passing.do(0, "pass/", raw=b'{ "card" : "QS" }', key="k")

    assert (replayed(first), replayed(again), again.status) == (False, True, 200)
    assert again.json == passing.view(0) != first.json


def test_a_repeated_creation_answers_201_with_the_same_game(dan, unchanged):
    first = dan.post("/games", {"plan": "gentle", "visibility": "public"}, key="k" * 255).ok

    with unchanged():
        again = dan.post("/games", {"visibility": "public", "plan": "gentle"}, key="k" * 255)

    assert (again.status, replayed(again), again.json) == (201, True, first)


def test_no_body_repeats_an_empty_one(lobby):
    lobby.do(0, "bots", key="k").ok

    assert replayed(lobby.do(0, "bots", {}, key="k"))
    assert replayed(lobby.do(0, "bots", key="k", headers={"Content-Type": "application/x-www-form-urlencoded"}))


def test_the_same_key_with_another_request_is_refused_before_all_else(lobby, unchanged):
    lobby.do(1, "leave", key="k").ok

    with unchanged():
        answers = [lobby.do(1, "start", key="k"), *(lobby.do(1, "leave", body, key="k") for body in ({"a": 1}, [], 0))]

    assert {(answer.status, answer.refusal) for answer in answers} == {(422, "idempotency_key_reused")}


def test_keys_are_per_player_and_game_and_creating_and_joining_share_theirs(lobby, dan):
    ana = lobby.people[0]
    other = ana.post("/games", key="k").ok

    answers = [
        lobby.do(0, "bots", key="k"),
        ana.post(f"/games/{other['id']}/bots", key="k"),
        lobby.do(1, "agree", {"revision": 1}, key="k"),
        dan.post("/games/join", {"code": other["code"]}, key="k"),
    ]

    assert [(answer.status, replayed(answer)) for answer in answers] == [(200, False)] * 4
    assert dan.post("/games", key="k").refusal == "idempotency_key_reused"


def test_a_key_lasts_24_hours(dan, clock):
    first = dan.post("/games", key="k").ok["id"]
    clock.advance(DAY_MS)
    assert dan.post("/games", key="k").ok["id"] == first

    clock.advance(1)
    second = dan.post("/games", key="k").ok["id"]

    assert first != second == dan.post("/games", key="k").ok["id"]


def test_a_refused_request_does_not_use_up_its_key(passing, unchanged):
    with unchanged():
        assert passing.do(1, "pass", {"card": "AS"}, key="k").refusal == "not_your_turn"
    passing.do(0, "pass", QUEEN).ok

    answer = passing.do(1, "pass", {"card": "AS"}, key="k")

    assert (answer.status, replayed(answer)) == (200, False)


def test_a_request_that_changed_nothing_is_remembered_too(lobby):
    lobby.do(1, "agree", {"revision": 1}, key="k").ok
    lobby.people[0].patch(lobby.path, {"plan": "fitness"}).ok

    again = lobby.do(1, "agree", {"revision": 1}, key="k")

    assert (replayed(again), again.ok["seats"][1]["agreed"]) == (True, False)


def test_a_replay_has_no_body_for_someone_who_may_no_longer_see_the_game(lobby, dan):
    invitation = {"code": lobby.view()["code"]}
    dan.post("/games/join", invitation, key="k").ok
    dan.post(f"{lobby.path}/leave", key="k").ok

    answers = [dan.post("/games/join", invitation, key="k"), dan.post(f"{lobby.path}/leave", key="k")]

    assert [(each.status, replayed(each), each.content) for each in answers] == [(200, True, b""), (204, True, b"")]
    assert len(lobby.view()["seats"]) == 3


def test_a_repeated_rematch_answers_with_the_game_first_answered_with(finished):
    first = finished.do(0, "rematch", key="k").ok["id"]
    finished.people[0].post(f"/games/{first}/leave").ok
    finished.do(1, "rematch").ok

    assert finished.do(0, "rematch", key="k").ok["id"] == first


@pytest.mark.parametrize("key", ["", "k" * 256, "\0"])
def test_a_key_has_1_to_255_characters(dan, key):
    assert dan.post("/games", key=key).invalid_fields == ["Idempotency-Key"]
