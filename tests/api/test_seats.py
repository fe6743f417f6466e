"""Taking, freeing and closing up seats."""

from games.models import Seat
from games.selectors import snapshots
from games.services.lobby import MAX_UNFINISHED_GAMES
from tests.support.tables import Party


def names(view):
    return {seat["seat"]: seat["username"] or seat["bot"] for seat in view["seats"]}


def test_a_joiner_takes_the_lowest_free_seat_and_has_yet_to_agree(lobby, dan):
    code = lobby.view()["code"]
    left = lobby.do(1, "leave")

    view = dan.post("/games/join", {"code": code}).ok

    assert (left.status, left.content) == (204, b"")
    assert lobby.people[1].get(lobby.path).refusal == "not_found"
    assert (view["you"]["seat"], view["you"]["actions"], view["seats"][1]["agreed"]) == (1, ["agree", "leave"], False)
    assert lobby.people[1].post("/games/join", {"code": code}).ok["you"]["seat"] == 3


def test_joining_or_agreeing_again_changes_nothing(lobby, unchanged):
    view = lobby.view(1)

    with unchanged():
        assert lobby.do(1, "join").ok == view
        assert lobby.people[1].post("/games/join", {"code": view["code"]}).ok == view
        assert lobby.do(1, "agree", {"revision": 1}).ok == view
    assert view["you"]["actions"] == ["leave"]


def test_a_full_or_started_table_seats_nobody(trio, dan, unchanged):
    party = Party.gather(trio, setup={"visibility": "public"}, max_players=3)

    with unchanged():
        for answer in (dan.post(f"{party.path}/join"), party.do(0, "bots")):
            assert (answer.status, answer.refusal) == (409, "table_full")
    party.start()
    with unchanged():
        assert dan.post(f"{party.path}/join").refusal == "wrong_phase"
        assert party.do(1, "join").ok["you"]["seat"] == 1


def test_the_host_adds_and_removes_bots(dan, unchanged):
    party = Party.gather([dan], bots=["hard"])

    bot = party.do(0, "bots").ok["seats"][2]

    assert (bot["bot"], bot["player_id"], bot["username"], bot["agreed"]) == ("normal", None, None, True)
    assert names(dan.delete(f"{party.path}/bots/1").ok) == {0: "dan", 2: "normal"}
    with unchanged():
        assert [dan.delete(f"{party.path}/bots/{seat}").refusal for seat in (0, 1, 10**30)] == ["not_found"] * 3
        assert party.do(0, "bots", {"level": "genius"}).invalid_fields == ["level"]
        assert party.do(0, "start").refusal == "too_few_players"


def test_a_removed_player_may_come_back_unless_banned(lobby, unchanged):
    (ana, ben, _), invitation = lobby.people, {"code": lobby.view()["code"]}
    removal = f"{lobby.path}/players/{ben.player['id']}"

    assert names(ana.delete(removal).ok) == {0: "ana", 2: "cleo"}
    ben.post("/games/join", invitation).ok
    ana.delete(f"{removal}?ban=true").ok
    with unchanged():
        banned = ben.post("/games/join", invitation)
        assert (banned.status, banned.refusal) == (403, "not_allowed")
        assert [each.get(f"/invitations/{invitation['code']}").ok["banned"] for each in (ana, ben)] == [False, True]
        assert ana.delete(removal).refusal == "not_found"
        assert ana.delete(f"{lobby.path}/players/{ana.player['id']}").refusal == "not_allowed"


def test_the_person_seated_longest_takes_over_from_the_host(lobby, dan):
    code = lobby.view()["code"]
    lobby.do(1, "leave").ok
    dan.post("/games/join", {"code": code}).ok

    lobby.do(0, "leave").ok

    assert lobby.view(2)["host"] == 2
    assert lobby.do(2, "bots").status == 200


def test_a_lobby_is_aborted_when_its_last_person_leaves(api, dan):
    party = Party.gather([dan], bots=["easy"], setup={"visibility": "public"})

    party.do(0, "leave").ok

    view = api.get(party.path).ok
    assert (view["phase"], view["deadline"], party.events()[-1]["reason"]) == ("aborted", None, "abandoned")


def test_the_start_closes_the_gaps(trio):
    party = Party.gather(trio, bots=["easy", "hard"])
    party.do(0, "leave").ok
    trio[1].delete(f"{party.path}/players/{trio[2].player['id']}").ok

    view = party.do(1, "start").ok

    assert (names(view), view["host"], view["you"]["seat"]) == ({0: "ben", 1: "easy", 2: "hard"}, 0, 0)
    rows = Seat.objects.order_by("number").values_list("number", "player__username", "bot")
    assert list(rows) == [(0, "ben", ""), (1, None, "easy"), (2, None, "hard")]


def test_who_leaves_after_the_start_keeps_the_view_but_cannot_play(passing, unchanged):
    passing.do(1, "leave").ok

    view = passing.view(1)
    assert (view["seats"][1]["left"], view["seats"][1]["autopilot"], view["you"]["actions"]) == (True, True, [])
    assert list(Seat.objects.filter(left=True).values_list("number", flat=True)) == [1]
    with unchanged():
        assert [passing.do(1, route).refusal for route in ("fire", "resume", "leave")] == ["not_seated"] * 3


def test_a_player_sits_in_only_so_many_unfinished_games(finished, dan, settings, unchanged):
    ana = finished.people[0]
    elsewhere = dan.post("/games", {"visibility": "public"}).ok["id"]
    started = Party.gather([dan], bots=["easy", "easy"], setup={"visibility": "public"}).start()
    own = [ana.post("/games").ok["id"] for _ in range(MAX_UNFINISHED_GAMES)]

    with unchanged():
        for path in ("/games", f"/games/{elsewhere}/join", f"{finished.path}/rematch"):
            answer = ana.post(path)
            assert (answer.status, answer.refusal) == (409, "too_many_games")
        assert ana.post(f"/games/{own[0]}/join").status == 200
        assert finished.do(0, "join").status == 200
        assert ana.post(f"{started.path}/join").refusal == "wrong_phase"
    ana.post(f"/games/{own[0]}/leave").ok
    ana.post(f"/games/{elsewhere}/join").ok
    settings.THROTTLE = False
    assert ana.post("/games").status == 201


def test_a_stranger_cannot_join_a_game_that_turned_private_while_they_knocked(trio, dan, monkeypatch):
    party = Party.gather(trio, setup={"visibility": "public"})
    still_public = snapshots.load(party.id)
    trio[0].patch(party.path, {"visibility": "private"}).ok
    monkeypatch.setattr(snapshots, "find", lambda game_id: still_public)

    assert dan.post(f"{party.path}/join").refusal == "not_found"
    assert len(snapshots.load(party.id).state.seats) == 3


def test_the_view_says_why_a_game_was_aborted(api, passing):
    assert api.get(passing.path).ok["abort_reason"] is None

    for seat in range(3):
        passing.do(seat, "leave").ok

    view = api.get(passing.path).ok
    assert (view["phase"], view["abort_reason"]) == ("aborted", "abandoned")
