import pytest

from games.models import TermsPolicy
from tests.support.circles import Group, deal_sets, id_of, play_out
from tests.support.tables import Party
from tests.support.tournaments import Night, show_up


def rematch(party, people=None):
    people = people or party.people
    (game_id,) = {person.post(f"{party.path}/rematch").ok["id"] for person in people}
    return Party(people, game_id)


def test_members_get_one_table_on_the_circles_terms_and_each_agrees(friends):
    group = Group(friends[0], friends[1:], plan="gentle", options={"turn_seconds": 20})

    view = group.sit(friends[::-1]).view()

    assert (view["circle"], view["terms"]["plan"], view["options"]["turn_seconds"]) == (group.id, "gentle", 20)
    assert [seat["agreed"] for seat in view["seats"]] == [False] * 3
    assert (view["visibility"], group.view()["table"], group.view()["table_phase"]) == ("private", view["id"], "lobby")


def test_a_full_table_opens_the_next_and_the_seated_keep_theirs(api, friends):
    group = Group(friends[0], [*friends[1:], di := api.guest("Di")], options={"max_players": 3})
    first, second = group.sit(friends), group.sit([di])

    assert first.id != second.id == group.view()["table"]
    assert group.sit(friends).id == first.id


def test_the_table_is_the_game_in_play_then_nothing_then_its_rematch(group, friends, clock):
    party = deal_sets(show_up(group.sit(friends)))
    assert (group.view()["table"], group.view()["table_phase"]) == (party.id, "passing")
    party.play_until("finished")
    assert group.view()["table"] is None

    following = rematch(party, friends[:1])

    assert following.view()["circle"] == group.id
    assert group.sit(friends[1:]).id == group.view()["table"] == following.id


def test_a_rematch_goes_to_the_latecomer_who_waits(api, group, friends):
    group.join(di := api.guest("Di")).ok
    party = deal_sets(show_up(group.sit(friends)))
    waiting = group.sit([di])
    party.play_until("finished")

    assert rematch(party).id == party.view()["rematch"] == waiting.id
    assert len(waiting.view()["seats"]) == 4


def test_two_tables_of_a_class_keep_their_own_rematches(api, friends, clock):
    others = [api.guest() for _ in range(3)]
    group = Group(friends[0], [*friends, *others])
    first, second = group.play(friends, clock), group.play(others, clock)

    assert rematch(first, friends[:1]).id != rematch(second, others[:1]).id


@pytest.mark.parametrize("how", ["banned", "left last week"])
def test_someone_who_has_gone_cannot_host_the_circles_table_by_a_rematch(group, friends, clock, how):
    ana, bo, _ = friends
    party = group.play(friends, clock)
    if how == "banned":
        ana.delete(f"{group.path}/members/{id_of(bo)}?ban=true").ok
    else:
        bo.post(f"{group.path}/leave").ok
        clock.advance(7 * 24 * 3600 * 1000)
    waiting = group.sit([ana])

    theirs = rematch(party, [bo])

    assert (theirs.view()["circle"], group.view()["table"]) == (None, waiting.id)


def test_a_lobby_that_has_run_out_is_not_joined(group, friends, clock):
    stale = group.sit(friends[:1])
    clock.advance(24 * 3600 * 1000)

    assert group.sit(friends[1:]).id != stale.id


def test_a_table_takes_the_default_plan_when_the_circles_is_no_longer_allowed(friends):
    group = Group(friends[0], plan="traditional")
    TermsPolicy(no_contact=True, default_plan_id="gentle").save()

    assert group.sit(friends[:1]).view()["terms"]["plan"] == "gentle"


def test_a_banned_member_loses_their_seat_until_the_ban_is_lifted(group, friends):
    ana, bo, _ = friends
    party = group.sit([bo, ana])

    ana.delete(f"{group.path}/members/{id_of(bo)}?ban=true").ok

    view = party.view(1)
    assert [seat["label"] for seat in view["seats"]] == ["Ana"]
    assert bo.post("/games/join", {"code": view["code"]}).json["params"] == {"case": "banned"}
    ana.delete(f"{group.path}/bans/{id_of(bo)}").ok
    bo.post("/games/join", {"code": view["code"]}).ok


def test_a_banned_member_gets_into_no_rematch_of_the_circles(group, friends, clock):
    ana, bo, _ = friends
    first, second = group.play(friends, clock), group.play(friends, clock)
    ana.delete(f"{group.path}/members/{id_of(bo)}?ban=true").ok

    assert rematch(first, [bo, ana]).view()["circle"] is None
    assert rematch(second, [ana]).view()["circle"] == group.id
    assert bo.post(f"{second.path}/rematch").json["params"] == {"case": "banned"}


@pytest.mark.parametrize("route", ["", "/events", "/hands", "/tally"])
def test_members_watch_a_game_and_leaders_look_back_at_it(api, friends, route):
    leader, member, stranger = api.guest("Teacher"), api.guest("Di"), api.guest()
    group = Group(leader, [*friends, member])
    party = deal_sets(show_up(group.sit(friends)))

    def statuses():
        return [person.get(party.path + route).status for person in (leader, member, stranger, api)]

    assert statuses() == [200, 200, 404, 404]
    party.play_until("finished")
    assert statuses() == [200, 404, 404, 404]


def test_watching_shows_no_cards_and_gives_no_code_or_seat(api, friends):
    group = Group(api.guest("Teacher"), friends)
    party = deal_sets(show_up(group.sit(friends)))

    update = group.leader.get(f"{party.path}/events").ok

    assert (update["game"]["you"], update["game"]["code"]) == (None, None)
    assert b'"AS"' not in group.leader.get(f"{party.path}/events").content
    assert group.leader.everything(f"{party.path}/hands") == []
    assert group.leader.post(f"{party.path}/join").status == 404


class TestKeepingAGroup:
    @pytest.fixture
    def evening(self, friends, clock):
        first = play_out(Party.gather(friends, setup={"plan": "gentle"}, turn_seconds=20), clock)
        return first, play_out(rematch(first), clock)

    def test_the_circle_takes_the_terms_and_the_tally(self, evening, friends):
        first, last = evening
        tally = {
            row["label"]: (row["points"], row["mean_counted_ms"]) for row in friends[1].everything(f"{last.path}/tally")
        }

        group = Group(friends[1], from_game=last.id)

        assert {row["label"]: (row["points"], row["mean_counted_ms"]) for row in group.standings()} == tally
        assert (group.view()["terms"]["plan"], group.view()["options"]["turn_seconds"]) == ("gentle", 20)
        assert [party.view()["circle"] for party in (first, last, rematch(last))] == [group.id] * 3
        assert [game["id"] for game in group.leader.everything(f"{group.path}/games")] == [last.id, first.id]

    def test_the_others_join_with_one_request_until_there_is_a_new_code(self, api, evening, friends):
        ana, bo, cy = friends
        group, way_in = Group(ana, from_game=evening[1].id), {"game": evening[1].id}

        assert bo.get(f"/circles/invitation?game={evening[0].id}").ok["joined"] is False
        assert bo.post("/circles/join", way_in).ok["id"] == group.id
        assert api.guest().post("/circles/join", way_in).status == 404
        ana.patch(group.path, {"new_code": True}).ok
        assert cy.post("/circles/join", way_in).status == 404
        assert bo.get(f"/circles/invitation?game={evening[0].id}").ok["joined"] is True

    def test_a_visitor_to_a_later_table_needs_the_link(self, api, evening, friends):
        table = Group(friends[0], from_game=evening[1].id).sit(friends[:1]).view()
        (visitor := api.guest()).post("/games/join", {"code": table["code"]}).ok

        assert visitor.post("/circles/join", {"game": table["id"]}).status == 404

    def test_two_who_ask_get_one_circle(self, evening, friends):
        group = Group(friends[0], from_game=evening[1].id)

        refused = friends[1].post("/circles", {"name": "Ours", "from_game": evening[0].id})

        assert (refused.refusal, refused.json["params"]) == ("has_a_circle", {"circle": group.id})
        assert friends[1].everything("/circles") == []

    def test_a_game_that_is_still_in_play_counts_when_it_ends(self, friends):
        party = deal_sets(Party.gather(friends))
        group = Group(friends[0], from_game=party.id)

        party.play_until("finished")

        assert sorted(group.points().values()) == [0, 1, 2]

    def test_a_latecomer_takes_no_game_that_they_could_not_watch(self, api, evening, friends, clock):
        third = rematch(evening[1], friends[:2])
        (di := api.guest("Di")).post("/games/join", {"code": third.view()["code"]}).ok
        third.people.append(di)
        play_out(show_up(third), clock)

        group = Group(di, from_game=third.id)

        assert set(group.points()) == {"Ana", "Bo", "Di"}
        assert di.get(evening[0].path).status == 404

    def test_a_stranger_who_keeps_the_group_and_goes_gets_no_later_game(self, api, friends, clock):
        party = play_out(Party.gather([*friends, stranger := api.guest()]), clock)
        theirs = Group(stranger, from_game=party.id)

        later = play_out(rematch(party, friends), clock)

        assert (later.view()["circle"], stranger.get(later.path).status) == (None, 404)
        assert Group(friends[0], from_game=later.id).points() == {"Ana": 2, "Bo": 1, "Cy": 0}
        assert len(theirs.leader.everything(f"{theirs.path}/games")) == 1

    def test_it_needs_a_seat_at_a_table_of_no_tournament(self, api, friends):
        public = Party.gather(friends, setup={"visibility": "public"})
        (of_a_tournament,) = Night(api.register("teacher"), friends).seat()

        assert api.guest().post("/circles", {"name": "Mine", "from_game": public.id}).refusal == "not_seated"
        assert friends[0].post("/circles", {"name": "Ours", "from_game": of_a_tournament.id}).refusal == "not_allowed"

    def test_an_organisers_next_table_is_the_circles_only_with_a_member(self, api, friends, clock):
        party = Party.organise(screen := api.guest("Screen"), friends)
        screen.post(f"{party.path}/start").ok
        party.play_until("finished")
        group = Group(friends[0], from_game=party.id)

        following = screen.post(f"{party.path}/rematch").ok
        assert api.guest().post("/games/join", {"code": following["code"]}).ok["circle"] is None
        assert friends[0].get(f"/games/{following['id']}").status == 404
        assert friends[0].post("/games/join", {"code": following["code"]}).ok["circle"] == group.id

    def test_an_evening_can_be_kept_again_after_its_circle_is_deleted(self, group, friends, clock):
        party = group.play(friends, clock)
        group.leader.delete(group.path).ok

        assert Group(friends[1], from_game=party.id).points() == {"Ana": 2, "Bo": 1, "Cy": 0}


def test_deleting_a_circle_deletes_no_game_and_stops_none(group, friends, clock):
    finished, in_play = group.play(friends, clock), deal_sets(show_up(group.sit(friends)))

    group.leader.delete(group.path).ok

    assert group.leader.get(group.path).status == 404
    assert (finished.view()["phase"], finished.view()["circle"]) == ("finished", None)
    assert in_play.play_until("finished")["circle"] is None
