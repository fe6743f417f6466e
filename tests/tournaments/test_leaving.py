"""Those who leave or are removed, and the tables that they leave behind."""

import pytest

from tests.support.tournaments import Night, show_up


def test_a_ban_is_shown_to_the_organiser_and_can_be_lifted(night, organiser, people):
    night.play_a_round()
    points, child = night.points(), people[0].player["id"]

    assert [each["label"] for each in organiser.delete(f"{night.path}/players/{child}").ok["banned"]] == ["player0"]
    assert (people[1].get(night.path).ok["banned"], people[0].get(night.path).ok["you"]["banned"]) == ([], True)
    assert people[0].post("/tournaments/join", {"code": night.code}).refusal == "not_allowed"

    assert organiser.delete(f"{night.path}/bans/{child}").ok["banned"] == []
    assert (night.enter(people[0])["you"]["left"], night.points()) == (False, points)
    assert organiser.delete(f"{night.path}/bans/{organiser.player['id']}").refusal == "not_found"


def test_someone_removed_without_a_ban_can_come_back(night, organiser, people):
    path = f"{night.path}/players/{people[0].player['id']}"
    assert organiser.delete(f"{path}?ban=perhaps").invalid_fields == ["ban"]

    assert organiser.delete(f"{path}?ban=false").ok["counts"]["entrants"] == 7
    assert night.enter(people[0])["counts"]["entrants"] == 8


def test_a_table_marks_guests_and_those_who_are_awaited_no_more(api, organiser, people):
    guest = api.guest()
    night = Night(organiser, [guest, *people[:4]])
    (party,) = night.seat()
    people[0].post(f"{night.path}/leave").ok
    people[1].post(f"{party.path}/leave").ok

    players = night.view()["tables"][0]["players"]
    assert {each["label"] for each in players if each["left"]} == {"player0", "player1"}
    assert [each["label"] for each in players if each["guest"]] == ["Guest"]


@pytest.mark.parametrize("what", ["the lobby", "the game", "the tournament in the lobby", "the tournament in the game"])
def test_a_table_that_all_have_left_holds_up_no_round(night, what):
    played, left = night.seat()
    show_up(played).play_until("finished")
    if what.endswith("game"):
        show_up(left)
    for person in left.people:
        assert night.do("rounds").refusal == "round_in_play"
        person.post(f"{night.path if 'tournament' in what else left.path}/leave").ok

    assert night.view()["counts"]["tables_in_play"] == 0
    assert night.do("rounds").ok["round"] == 2


def test_a_deserted_last_table_plays_out_and_the_feed_waits_for_it(organiser, people, news):
    night = Night(organiser, people[:4], rounds=1)
    (party,) = night.seat()
    organiser.post(f"{show_up(party, [0, 1, 2]).path}/start").ok
    party.people.pop()
    for person in party.people:
        person.post(f"{night.path}/leave").ok

    assert (night.view()["phase"], night.view()["tables"][0]["deserted"], news("tournament.f")) == (
        "finished",
        True,
        [],
    )
    party.play_until("finished")
    assert (sum(night.points().values()), len(news("tournament.finished"))) == (3, 1)
