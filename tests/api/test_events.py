import json

import pytest

from games import engine
from games.rules.commands import Abort, NoteRedaction, ReopenPunishment
from tests.support.tables import Party


def bare(events):
    return [{name: value for name, value in event.items() if name not in ("seq", "at")} for event in events]


def first_frame(answer):
    id_line, data_line = answer.content.decode().removesuffix("\n\n").split("\n")
    return int(id_line.removeprefix("id: ")), json.loads(data_line.removeprefix("data: "))


def test_the_lobby_tells_of_every_change(trio):
    ana, ben, cleo = (person.player["id"] for person in trio)
    party = Party.gather(trio, bots=["easy"])
    trio[0].patch(party.path, {"plan": "fitness"}).ok
    trio[0].delete(f"{party.path}/bots/3").ok
    trio[0].delete(f"{party.path}/players/{cleo}?ban=true").ok
    party.do(0, "leave").ok
    engine.order(party.id, NoteRedaction())
    engine.order(party.id, Abort())

    assert bare(party.events(1)) == [
        {"type": "player_joined", "seat": 0, "player_id": ana, "bot": None},
        {"type": "player_joined", "seat": 1, "player_id": ben, "bot": None},
        {"type": "terms_agreed", "seat": 1, "revision": 1},
        {"type": "player_joined", "seat": 2, "player_id": cleo, "bot": None},
        {"type": "terms_agreed", "seat": 2, "revision": 1},
        {"type": "player_joined", "seat": 3, "player_id": None, "bot": "easy"},
        {"type": "terms_changed", "revision": 2},
        {"type": "player_left", "seat": 3, "player_id": None},
        {"type": "player_left", "seat": 2, "player_id": cleo},
        {"type": "player_left", "seat": 0, "player_id": ana},
        {"type": "host_changed", "seat": 1},
        {"type": "terms_redacted"},
        {"type": "game_aborted", "reason": "staff"},
    ]


@pytest.mark.parametrize(
    ("viewer", "dealt", "offered", "passed"),
    [
        pytest.param(0, ["AS", "AH", "AD", "AC", "2C"], "2C", "AS", id="giver"),
        pytest.param(1, ["KS", "KH", "QD", "QC"], None, "AS", id="receiver"),
        pytest.param(2, ["KD", "KC", "QS", "QH"], None, None, id="other seat"),
        pytest.param(3, None, None, None, id="spectator"),
    ],
)
def test_a_card_is_null_for_those_who_may_not_know_it_also_after_the_game(
    api, traveling, viewer, dealt, offered, passed
):
    traveling.do(0, "pass", {"card": "2C"}).ok
    traveling.do(1, "refuse").ok
    traveling.do(0, "pass", {"card": "AS"}).ok
    watchers = Party([*traveling.people, api], traveling.id)
    expected = [
        {"type": "game_started"},
        {"type": "hand_dealt", "hand": 1, "dealer": 2, "traveling_card": {"card": "2C", "dealt_to": 0}, "cards": dealt},
        {"type": "card_offered", "from": 0, "to": 1, "card": offered, "auto": False},
        {"type": "offer_refused", "from": 0, "to": 1, "card": offered},
        {"type": "card_passed", "from": 0, "to": 1, "card": passed, "auto": False},
    ]

    assert bare(watchers.events(viewer, after=5)) == expected
    engine.order(traveling.id, Abort())
    assert bare(watchers.events(viewer, after=5))[:-1] == expected


def test_the_race_and_the_punishment_are_told_alike_to_everyone(api, finished):
    view = finished.do(1, "punishment/settle", {"status": "served"}).ok
    engine.order(finished.id, ReopenPunishment())
    drawn, suits = view["punishment"], {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}

    events = finished.events(after=7)

    assert bare(events) == [
        {"type": "fire_called", "seat": 1, "cards": ["AS", "AH", "AD", "AC"], "fire_id": view["hand"]["fire"]["id"]},
        {"type": "slammed", "seat": 0},
        {"type": "slammed", "seat": 2},
        {"type": "hand_ended"} | view["results"][0],
        {"type": "punishment_started", "commitment": drawn["commitment"]},
        {"type": "card_named", "card": "7H"},
        *({"type": "card_revealed", "card": card, "penalty": suits[card[-1]]} for card in drawn["revealed"][:-1]),
        {"type": "card_revealed", "card": "7H", "penalty": None},
        {"type": "game_finished", "winner": 1, "loser": 2},
        {"type": "punishment_settled", "status": "served"},
        {"type": "punishment_reopened"},
    ]
    assert [event["at"] for event in events[:2]] == ["2027-01-15T08:00:00.000Z", "2027-01-15T08:00:00.100Z"]
    assert api.get(f"{finished.path}/events?after=7").ok["events"] == events


def test_events_come_500_at_a_time(lobby):
    engine.run_all([engine.Command(lobby.id, NoteRedaction())] * (501 - lobby.view()["seq"]))
    ana = lobby.people[0]

    first, exact, rest = (ana.get(f"{lobby.path}/events{query}").ok for query in ("", "?after=1", "?after=500"))

    assert [event["seq"] for event in first["events"] + rest["events"]] == list(range(1, 502))
    assert (first["more"], exact["more"], rest["more"]) == (True, False, False)
    assert (len(first["events"]), len(exact["events"]), first["game"]["seq"]) == (500, 500, 501)
    assert first_frame(ana.get(f"{lobby.path}/stream?after=0")) == (500, first)


def test_a_poll_with_nothing_new_holds_the_view_alone(lobby):
    for after in (5, 99):
        update = lobby.people[0].get(f"{lobby.path}/events?after={after}").ok
        assert update == {"events": [], "more": False, "game": lobby.view()}


@pytest.mark.parametrize(
    ("query", "last_event_id", "seqs"),
    [
        ("", None, []),
        ("?after=3", None, [4, 5]),
        ("?after=1", "4", [5]),
        ("?after=4", "0", [1, 2, 3, 4, 5]),
        ("", "9", []),
    ],
)
def test_a_stream_opens_with_the_events_that_were_missed(lobby, query, last_event_id, seqs):
    answer = lobby.people[0].get(f"{lobby.path}/stream{query}", headers={"Last-Event-ID": last_event_id})

    frame_id, update = first_frame(answer)

    assert (frame_id, [event["seq"] for event in update["events"]], update["game"]) == (5, seqs, lobby.view())


def test_a_bad_place_to_continue_from_is_named(lobby):
    ana = lobby.people[0]

    assert ana.get(f"{lobby.path}/stream", headers={"Last-Event-ID": "x"}).invalid_fields == ["Last-Event-ID"]
    assert ana.get(f"{lobby.path}/events?after=-1&wait=x").invalid_fields == ["after", "wait"]
