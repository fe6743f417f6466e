"""A circle's tournament, and who may look back at a tournament's games."""

import pytest

from players import rates
from tests.limits.test_rates import HERE, assert_throttled, use_up
from tests.support.tournaments import Night


@pytest.fixture
def circle(organiser, people):
    made = organiser.post("/circles", {"name": "4b", "plan": "gentle", "options": {"turn_seconds": 77}}).ok
    for person in people[:5]:
        person.post("/circles/join", {"code": made["code"]}).ok
    return made


@pytest.fixture
def night(organiser, people, circle):
    return Night(organiser, people[:3], circle=circle["id"])


def test_it_has_the_circles_terms_unless_others_are_given(night, organiser, circle):
    view = night.view()
    own = Night(organiser, circle=circle["id"], penalties=dict.fromkeys(view["terms"]["penalties"], "Hop")).view()

    assert (view["circle"], view["terms"]["plan"], view["options"]["turn_seconds"]) == (circle["id"], "gentle", 77)
    assert set(own["terms"]["penalties"].values()) == {"Hop"}


def test_only_a_leader_makes_one_and_an_outsider_learns_nothing(people, circle):
    body = {"name": "Cup", "circle": circle["id"]}
    unknown = people[7].post("/tournaments", body | {"circle": people[7].player["id"]})

    assert people[0].post("/tournaments", body).refusal == "not_leader"
    assert (people[7].post("/tournaments", body).json, unknown.invalid_fields) == (unknown.json, ["circle"])


def test_members_find_it_and_outsiders_cannot_enter(api, night, people):
    member, outsider = people[4], people[7]

    assert [(each["id"], each["you"]) for each in member.get("/tournaments").ok["results"]] == [(night.id, None)]
    assert member.get(night.path).ok["code"] == night.code
    assert member.post(f"{night.path}/agree").refusal == "not_entered"
    assert (outsider.get("/tournaments").ok["results"], outsider.get(night.path).refusal) == ([], "not_found")
    assert outsider.post("/tournaments/join", {"code": night.code}).json["params"] == {"case": "circle"}
    use_up(rates.NEW_PLAYERS, HERE, but=1 + len(people))
    assert_throttled(api.post("/guests", {"display_name": "Wren", "code": night.code}), rates.NEW_PLAYERS)


def test_someone_who_is_no_longer_in_the_circle_is_not_seated(night, organiser, people, circle):
    night.enter(people[3])
    organiser.delete(f"/circles/{circle['id']}/members/{people[0].player['id']}").ok

    assert [each["left"] for each in night.view()["entrants"]] == [True, False, False, False]
    assert people[0] not in night.seat()[0].people


@pytest.mark.parametrize("organises", [False, True])
def test_someone_whom_the_circle_has_banned_is_shut_out_until_the_ban_is_lifted(
    night, organiser, people, circle, organises
):
    leader, banned, path = people[4], organiser if organises else people[0], f"/circles/{circle['id']}"
    organiser.patch(f"{path}/members/{leader.player['id']}", {"leader": True}).ok

    leader.delete(f"{path}/members/{banned.player['id']}?ban=true").ok

    for route in ("", "/standings", "/stream", "/games", f"?code={night.code}"):
        assert banned.get(f"{night.path}{route}").refusal == "not_found"
    assert {banned.post(f"{night.path}/{step}").refusal for step in ("agree", "rounds")} == {"not_found"}
    assert banned.get(f"/tournaments?code={night.code}").refusal == "not_found"
    assert banned.everything("/tournaments") == []
    leader.delete(f"{path}/bans/{banned.player['id']}").ok
    assert banned.get(night.path).ok["id"] == night.id


def test_a_ban_from_the_circle_takes_the_seat_at_a_table_that_has_not_started(night, organiser, people, circle):
    night.enter(people[3])
    (party,) = night.seat()

    organiser.delete(f"/circles/{circle['id']}/members/{people[0].player['id']}?ban=true").ok

    assert people[0].post(f"{party.path}/agree", {"revision": 1}).refusal == "not_found"
    assert len(organiser.get(party.path).ok["seats"]) == 3


def test_the_organiser_and_the_leaders_read_its_games_hands_and_punishments(night, organiser, people, circle):
    leader, member = people[3:5]
    organiser.patch(f"/circles/{circle['id']}/members/{leader.player['id']}", {"leader": True}).ok
    (party,) = night.play_a_round()

    for reader in (organiser, leader):
        assert [each["id"] for each in reader.everything(f"{night.path}/games")] == [party.id]
        assert [each["game"] for each in reader.everything(f"{night.path}/punishments")] == [party.id]
        assert len(reader.get(f"{night.path}/games?format=csv").content.splitlines()) == 2
        assert reader.get(f"{party.path}/hands").ok["results"]
    assert {each.get(f"{night.path}/games").refusal for each in (member, people[0])} == {"not_organiser"}
    assert "leaders" in member.get(f"{night.path}/games").json["detail"]
    assert [each.get(night.path).ok["leading"] for each in (leader, member)] == [True, False]
    assert member.get(f"{party.path}/hands").refusal == "not_found"


def test_an_organiser_reads_the_hands_of_a_tournament_without_a_circle(organiser, people):
    (party,) = Night(organiser, people[:3]).play_a_round()

    assert organiser.get(f"{party.path}/hands").ok["results"]


def test_it_goes_on_when_its_circle_is_deleted(night, organiser, people, circle):
    night.play_a_round()

    organiser.delete(f"/circles/{circle['id']}").ok

    assert (night.view()["circle"], people[4].get(night.path).refusal) == (None, "not_found")
    assert night.play_a_round()
