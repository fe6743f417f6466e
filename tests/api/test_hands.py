from games import engine
from games.rules import hands
from games.rules.commands import Abort
from tests.support.tables import Party


def test_a_hand_is_opened_to_all_once_it_has_ended_and_not_before(api, traveling, clock):
    path = f"{traveling.path}/hands"
    traveling.do(0, "pass", {"card": "2C"}).ok
    traveling.do(1, "accept").ok
    traveling.do(1, "pass", {"card": "2C"}).ok
    traveling.do(2, "refuse").ok
    traveling.do(1, "pass", {"card": "KS"}).ok
    traveling.do(2, "pass", {"card": "QS"}).ok
    traveling.do(0, "fire").ok
    assert traveling.people[0].everything(path) == []

    clock.run(6000)

    usual = {"refused": False, "auto": False, "at": "2027-01-15T08:00:00.000Z"}
    assert api.everything(path) == [
        {
            "number": 1,
            "dealer": 2,
            "deal": [["AS", "AH", "AD", "AC", "2C"], ["KS", "KH", "QD", "QC"], ["KD", "KC", "QS", "QH"]],
            "passes": [
                usual | {"from": 0, "to": 1, "card": "2C"},
                usual | {"from": 1, "to": 2, "card": "2C", "refused": True},
                usual | {"from": 1, "to": 2, "card": "KS"},
            ],
            "result": traveling.view()["results"][0],
            "void_reason": None,
        }
    ]


def test_void_hands_are_listed_oldest_first_without_a_result(trio, clock, monkeypatch):
    monkeypatch.setattr(hands, "VOID_AFTER_PASSES_PER_SEAT", 1)
    party = Party.gather(trio, turn_seconds=1, pause_seconds=0).start()

    clock.run(7000)

    listed = trio[0].everything(f"{party.path}/hands?limit=1")
    assert [(hand["number"], hand["result"]) for hand in listed] == [(1, None), (2, None)]
    assert [[each["auto"] for each in hand["passes"]] for hand in listed] == [[True] * 3] * 2
    assert [event["hand"] for event in party.events() if event["type"] == "hand_voided"] == [1, 2]
    assert (party.view()["hand"]["number"], party.view()["results"]) == (3, [])


def test_a_hand_cut_short_by_an_abort_stays_closed(api, passing):
    engine.order(passing.id, Abort())

    assert api.everything(f"{passing.path}/hands") == []
