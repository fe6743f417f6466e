import pytest

from games import engine
from games.models import Agreement, PunishmentPlan
from games.rules.clocks import IDLE_LOBBY_MS
from games.rules.commands import Abort
from games.services import account_effects
from players.models import Player
from tests.support.tournaments import Night, show_up


def ids(people):
    return [person.player["id"] for person in people]


def points_at(night, party):
    points = night.points()
    return [points[each] for each in ids(party.people)]


def test_each_table_is_an_ordinary_game_that_starts_when_all_are_there(night):
    party, _ = night.seat()
    game = show_up(party, [1, 2, 3]).view()

    assert (game["tournament"], game["organiser"]["username"], game["host"]) == (night.id, "organiser", None)
    assert (game["name"], game["phase"]) == ("Club night", "lobby")
    assert party.people[0].get(night.path).ok["you"]["game"] == party.id
    assert [each["present"] for each in night.view()["tables"][0]["players"]] == [False, True, True, True]
    assert show_up(party, [0]).view()["phase"] == night.view()["tables"][0]["phase"] == "passing"


def test_a_table_takes_no_other_terms_bot_outsider_or_rematch(night):
    party, other = night.seat()
    refusals = [
        night.organiser.patch(party.path, {"plan": "gentle"}),
        night.organiser.post(f"{party.path}/bots"),
        other.people[0].post("/games/join", {"code": party.view()["code"]}),
    ]
    end = show_up(party).play_until("finished")

    assert [each.json["params"] for each in (*refusals, party.do(0, "rematch"))] == [{"case": "tournament"}] * 4
    assert "rematch" not in end["you"]["actions"]


def test_it_finishes_by_itself_after_the_last_round_and_tells_the_feed_once(night, people, news):
    night.play_a_round()
    assert (night.view()["phase"], night.view()["round"]) == ("playing", 1)
    night.play_a_round()

    assert night.view()["phase"] == "finished"
    assert sum(night.points().values()) == 16
    assert (night.do("rounds").refusal, night.do("finish").status) == ("wrong_phase", 200)
    told = news("tournament.")
    assert [(each["type"], each["data"]["round"]) for each in told] == [
        *(("tournament.round_started", number) for number in (1, 2)),
        ("tournament.finished", 2),
    ]
    assert told[-1]["data"]["standings"] == night.standings()
    assert {each["data"]["tournament"] for each in news("game.")} == {night.id}
    assert {each["tournament"] for each in people[0].everything("/players/player0/games")} == {night.id}


def test_two_clicks_on_next_round_seat_one(night):
    first = night.do("rounds", key="k")

    assert night.do("rounds").json["params"] == {"tables": [1, 2]}
    assert night.do("rounds", key="k").json == first.json
    assert night.organiser.patch(night.path, {"name": "Later"}).refusal == "round_in_play"


def test_a_latecomer_plays_from_the_next_round(api, night):
    tables, late = night.seat(), api.guest()
    assert night.enter(late)["you"]["game"] is None
    for party in tables:
        show_up(party).play_until("finished")

    assert sorted(len(party.people) for party in night.seat()) == [4, 5]
    assert late.get(night.path).ok["you"]["game"]


def test_whoever_is_not_there_at_the_start_is_left_out_and_scores_nothing(night):
    party, _ = night.seat()
    absent = party.people.pop(0)
    show_up(party)

    assert len(night.organiser.post(f"{party.path}/start").ok["seats"]) == 3
    party.play_until("finished")

    assert (sorted(points_at(night, party)), night.points()[absent.player["id"]]) == ([0, 1, 2], 0)
    assert absent.get(night.path).ok["you"]["game"] is None
    assert night.view()["tables"][0]["players"][0]["points"] is None
    assert {str(each.player_id) for each in Agreement.objects.filter(game=party.id)} == set(ids(party.people))


@pytest.mark.parametrize("how", ["started", "called off", "idle"])
def test_a_table_that_never_starts_gives_those_who_were_there_a_point(night, clock, how):
    party, other = night.seat()
    show_up(other).play_until("finished")
    show_up(party, [1, 3])

    if how == "idle":
        clock.run(IDLE_LOBBY_MS)
    else:
        night.organiser.request(*(("POST", f"{party.path}/start") if how == "started" else ("DELETE", party.path))).ok

    assert (party.view(1)["phase"], points_at(night, party)) == ("aborted", [0, 1, 0, 1])


def test_an_aborted_game_gives_those_who_were_still_playing_a_point_and_the_evening_goes_on(night):
    party, other = night.seat()
    show_up(other).play_until("finished")
    show_up(party).do(2, "leave").ok

    engine.order(party.id, Abort())

    assert points_at(night, party) == [1, 1, 0, 1]
    assert night.do("rounds").ok["round"] == 2


def test_an_early_finish_calls_lobbies_off_and_lets_games_play_out_and_count(night, news):
    waiting, playing = night.seat()
    show_up(playing)

    finished = night.do("finish").ok

    assert (finished["phase"], [table["phase"] for table in finished["tables"]]) == ("finished", ["aborted", "passing"])
    assert news("tournament.finished") == []
    playing.play_until("finished")
    assert (sorted(points_at(night, playing)), points_at(night, waiting)) == ([0, 1, 1, 2], [0] * 4)
    assert len(news("tournament.finished")) == 1


def test_fewer_rounds_can_end_it_but_not_undo_one(organiser, people):
    night = Night(organiser, people[:3], rounds=4)
    night.play_a_round(), night.play_a_round()

    assert organiser.patch(night.path, {"rounds": 1}).invalid_fields == ["rounds"]
    assert organiser.patch(night.path, {"rounds": 2}).ok["phase"] == "finished"


def test_no_round_is_seated_and_no_table_starts_while_its_plan_is_forbidden(night, people):
    party, other = night.seat()
    PunishmentPlan.objects.filter(slug="gentle").update(withdrawn=True)

    assert show_up(party).view()["phase"] == "aborted"
    night.organiser.delete(other.path).ok
    assert night.do("rounds").refusal == "plan_not_allowed"

    night.organiser.patch(night.path, {"plan": "fitness"}).ok
    for person in people:
        night.enter(person)
    assert night.seat()[0].view()["terms"]["plan"] == "fitness"


def test_neither_a_suspended_entrant_nor_a_busy_one_stops_a_round(night, people):
    account_effects.suspend(Player.objects.get(username="player0"))
    for _ in range(20):
        people[1].post("/games").ok

    assert {person for party in night.seat() for person in party.people} == set(people[1:])
    assert night.view()["entrants"][0]["left"]


def test_the_organiser_can_play_too(organiser, people):
    night = Night(organiser, [organiser, *people[:2]], rounds=1)

    night.play_a_round()

    assert (night.view()["phase"], sorted(night.points().values())) == ("finished", [0, 1, 2])
