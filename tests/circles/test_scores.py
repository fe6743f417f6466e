import csv
from io import StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from circles import scoring
from circles.models import Score
from games import engine
from games.rules.commands import Abort
from games.services import account_effects
from players.models import Player
from tests.support.circles import Group, deal_sets, id_of
from tests.support.tables import Party
from tests.support.tournaments import decide, show_up

HOUR_MS = 3600 * 1000


def rows_of(answer):
    return list(csv.DictReader(StringIO(answer.content.decode("utf-8-sig"))))


def test_tables_and_real_cards_add_up_and_a_slip_is_undone(group, friends, clock):
    ana, bo, cy = map(id_of, friends)
    group.play(friends, clock)
    group.score(granny := group.add("Granny"), ana, bo).ok
    slip = group.score(cy, granny, bo).ok

    group.leader.delete(f"{group.path}/scores/{slip['id']}").ok

    assert group.points() == {"Granny": 2, "Bo": 2, "Ana": 2, "Cy": 0}
    assert [row["decided_by"] for row in group.standings()] == ["wins", "losses", None, None]
    assert [(each["winner"], each["loser"]) for each in friends[1].everything(f"{group.path}/scores")] == [
        (granny, ana)
    ]
    assert group.leader.delete(f"{group.path}/scores/{slip['id']}").status == 404


def test_real_cards_count_nowhere_else(api):
    people = [api.register(name) for name in ("ana", "bo", "cy")]
    group = Group(people[0], people[1:])

    group.score(*map(id_of, people)).ok

    assert api.everything("/standings") == people[0].everything("/players/ana/games") == []
    assert people[0].everything(f"{group.path}/games") == []


def test_a_played_game_cannot_be_undone_nor_another_circles(api, group, friends, clock):
    group.play(friends, clock)
    other = Group(friends[1], [friends[0], friends[2]])
    other.score(*map(id_of, friends)).ok

    assert {group.leader.delete(f"{group.path}/scores/{each.pk}").status for each in Score.objects.all()} == {404}


def test_a_score_names_its_fault(api, group, friends, monkeypatch):
    ana, bo, cy = map(id_of, friends)
    stranger = id_of(api.guest())

    def faults(players, winner, loser):
        return group.leader.post(
            f"{group.path}/scores", {"players": players, "winner": winner, "loser": loser}
        ).invalid_fields

    assert faults([ana, bo], ana, bo) == faults([ana, bo, bo], ana, bo) == ["players"]
    assert faults([ana, bo, stranger], ana, bo) == faults(ana, ana, bo) == ["players"]
    assert faults([ana, bo, None], ana, bo) == faults([ana, bo, "Cy"], ana, bo) == ["players.2"]
    assert faults([ana, bo, cy], stranger, bo) == ["winner"]
    assert faults([ana, bo, cy], ana, ana) == faults([ana, bo, cy], ana, True) == ["loser"]
    monkeypatch.setattr(scoring, "MOST_WITH_REAL_CARDS", 1)
    group.score(ana.upper(), bo, cy).ok
    assert group.score(ana, bo, cy).refusal == "too_many_scores"


def test_tonight_begins_after_the_last_gap_of_six_hours(group, friends, clock):
    ana, bo, cy = map(id_of, friends)
    group.add("Granny")
    group.play(friends, clock)
    clock.advance(6 * HOUR_MS)
    assert group.points("?period=tonight") == {}

    for _ in range(3):
        group.score(cy, ana, bo).ok
        assert group.points("?period=Tonight")["Ana"] == 0
        clock.advance(6 * HOUR_MS - 1)

    assert group.points("?period=tonight") == {"Cy": 6, "Bo": 3, "Ana": 0}
    assert group.points() == {"Cy": 6, "Bo": 4, "Ana": 2, "Granny": 0}
    assert group.leader.everything(f"{group.path}/games?period=tonight") == []
    assert len(group.leader.everything(f"{group.path}/scores?period=tonight&limit=2")) == 3


def test_a_leaver_keeps_their_row_and_the_removed_and_the_suspended_lose_it(api, group, friends):
    ana, bo, cy = friends
    group.join(di := api.guest("Di")).ok
    group.score(*map(id_of, (bo, cy, di, ana))).ok

    bo.post(f"{group.path}/leave").ok
    ana.delete(f"{group.path}/members/{id_of(cy)}").ok
    account_effects.suspend(Player.objects.get(pk=id_of(di)))

    assert group.points() == {"Bo": 2, "Ana": 1}
    group.join(cy).ok
    ana.delete(f"{group.path}/members/{id_of(bo)}").ok
    assert group.points() == {"Ana": 1, "Cy": 0}


def test_a_visitor_is_told_apart_from_a_member_and_can_be_taken_out(api, group, friends, clock):
    party = group.sit(friends[:2])
    (visitor := api.guest("Cy")).post("/games/join", {"code": party.view()["code"]}).ok
    deal_sets(show_up(Party([*friends[:2], visitor], party.id))).play_until("finished")

    assert {row["label"]: row["games"] for row in group.standings()} == {"Ana": 1, "Bo": 1, "Cy 2": 1, "Cy": 0}
    group.leader.delete(f"{group.path}/members/{id_of(visitor)}").ok
    assert "Cy 2" not in group.points()


def test_a_game_that_is_called_off_gives_a_point_only_if_it_was_dealt(group, friends):
    friends[0].delete(show_up(group.sit(friends)).path).ok
    assert set(group.points().values()) == {0}

    engine.order(deal_sets(show_up(group.sit(friends))).id, Abort())

    assert set(group.points().values()) == {1}
    assert Score.objects.get().in_seasons


def test_a_game_with_a_bot_counts_in_the_circle_and_in_no_season(group, friends, clock):
    party = show_up(group.sit(friends))
    party.do(0, "bots").ok
    engine.order(party.start().id, Abort())

    assert (group.points(), Score.objects.get().in_seasons) == ({"Ana": 1, "Bo": 1, "Cy": 1}, False)


def season(api):
    return {row["label"]: row["points"] for row in api.everything("/standings")}


def test_a_program_keeps_a_game_out_of_seasons(api, friends, clock):
    people = [api.register("ana"), api.register("robot", automated=True), friends[0]]

    Group(people[0], people[1:]).play(people, clock)

    assert season(api) == {}


def test_nobody_chooses_after_the_deal_whether_a_game_counts_in_seasons(api, friends, clock):
    ana, bo, cy = people = [api.register("ana"), *friends[1:]]
    casual = deal_sets(Party.gather(people))
    Group(ana, from_game=casual.id)
    decide(casual, clock, ana, cy)
    assert season(api) == {}

    group = Group(cy, [ana, bo])
    counted = deal_sets(show_up(group.sit(people)))
    cy.delete(group.path).ok
    decide(counted, clock, ana, cy)
    assert season(api) == {"ana": 2}


def test_a_players_export_has_their_circles_and_real_cards(group, friends):
    score = group.score(*map(id_of, friends)).ok

    export = friends[1].get("/me/export").ok

    assert [(each["id"], each["name"], each["leader"]) for each in export["circles"]] == [
        (group.id, "Friday friends", False)
    ]
    assert export["games_with_real_cards"] == [{"circle": group.id, "played_at": score["played_at"], "outcome": "lost"}]


@pytest.fixture
def watched(api, friends, clock):
    """A class, whose teacher did not play."""
    group = Group(api.guest("Teacher"), friends)
    return group, group.play(friends, clock)


def test_every_member_reads_the_games_from_their_own_side(watched, friends):
    group, party = watched

    (teachers,), (losers,) = (each.everything(f"{group.path}/games") for each in (group.leader, friends[2]))

    assert (teachers["id"], teachers["circle"], teachers["outcome"], teachers["reaction_ms"]) == (
        party.id,
        group.id,
        None,
        None,
    )
    assert [losers] == friends[2].everything(f"/players/{friends[2].player['username']}/games")


def test_the_debts_are_listed_until_they_are_settled(watched, friends):
    group, party = watched
    owed = f"{group.path}/punishments?status=owed"

    assert [(each["loser"]["label"], each["may_settle"]) for each in group.leader.everything(owed)] == [("Cy", False)]
    assert friends[0].everything(owed)[0]["may_settle"]
    party.do(0, "punishment/settle", {"status": "forgiven"}).ok
    assert group.leader.everything(owed) == []


@pytest.mark.parametrize(("route", "column"), [("standings", "label"), ("games", "winner"), ("punishments", "winner")])
def test_a_spreadsheet_keeps_names_as_text(watched, friends, route, column):
    group, _ = watched
    friends[0].patch("/me", {"display_name": "=1+1"}).ok

    assert rows_of(group.leader.get(f"{group.path}/{route}?format=csv"))[0][column] == "'=1+1"


@pytest.mark.parametrize("route", ["/standings?period=tonight", "/games", "/punishments", "/scores", ""])
def test_more_games_and_members_take_no_more_queries(group, friends, clock, route):
    def queries():
        group.play(friends, clock)
        group.score(group.add("Granny"), *map(id_of, friends)).ok
        with CaptureQueriesContext(connection) as made:
            group.leader.get(group.path + route).ok
        return len(made)

    assert queries() == queries() == queries()
