"""Who stands above whom in a tournament, and why."""

import csv
from uuid import uuid4

import pytest

from games.services import account_effects
from games.stats.points import Score, rank
from players import accounts
from players.models import Player
from tests.support.tournaments import Night, decide, show_up, show_up_to_sets


def rows(night):
    return [(each["label"], each["rank"], each["points"], each["decided_by"]) for each in night.standings()]


def play_a_round(night, clock, winner, loser):
    (party,) = night.seat()
    decide(show_up_to_sets(party), clock, winner, loser)


def test_someone_who_lost_stands_above_someone_who_never_came(api, organiser, trio, clock):
    night = Night(organiser, trio)
    play_a_round(night, clock, winner=trio[0], loser=trio[2])
    night.enter(api.register("dan"))

    assert rows(night) == [("ana", 1, 2, None), ("ben", 2, 1, None), ("cleo", 3, 0, "played"), ("dan", 4, 0, None)]
    text = organiser.get(f"{night.path}/standings?format=csv").content.decode("utf-8-sig")
    assert [row["decided_by"] for row in csv.DictReader(text.splitlines())] == ["", "", "played", ""]


def test_someone_who_won_their_only_game_stands_above_someone_who_was_safe_twice(api, organiser, trio, clock):
    night, dan = Night(organiser, trio), api.register("dan")
    play_a_round(night, clock, winner=trio[0], loser=trio[2])
    trio[0].post(f"{night.path}/leave").ok
    night.enter(dan)
    play_a_round(night, clock, winner=trio[2], loser=dan)

    assert rows(night)[:3] == [("ana", 1, 2, "wins"), ("ben", 2, 2, "losses"), ("cleo", 3, 2, None)]


@pytest.mark.parametrize(
    ("better", "worse", "decided_by"),
    [
        ({"games": 2, "slams": 2, "counted_ms": 400}, {"games": 2, "slams": 1, "counted_ms": 201}, "time"),
        ({"games": 1, "wins": 1}, {"games": 1, "wins": 1, "slams": 1, "counted_ms": 150}, "time"),
        ({"games": 1, "losses": 1, "slams": 1, "counted_ms": 4000}, {"games": 1, "losses": 1}, "time"),
    ],
    ids=["the quicker", "whoever called every Fire", "a slow slam before a missed one"],
)
def test_the_last_tie_break_is_the_mean_time(better, worse, decided_by):
    scores = [Score(uuid4(), **worse), Score(uuid4(), **better)]

    assert [(each.rank, each.score, each.decided_by) for each in rank(scores)] == [
        (1, scores[1], decided_by),
        (2, scores[0], None),
    ]


def test_those_who_are_level_share_a_rank_and_only_the_last_of_them_is_above_anyone():
    ranked = rank([Score(uuid4(), games=1, wins=1), Score(uuid4(), games=2), Score(uuid4(), games=1, wins=1)])

    assert [(each.rank, each.decided_by) for each in ranked] == [(1, None), (1, "wins"), (3, None)]


def test_a_suspended_entrant_has_no_rank_until_restored(organiser, trio, clock):
    night, ana = Night(organiser, trio, rounds=1), Player.objects.get(username="ana")
    play_a_round(night, clock, winner=trio[0], loser=trio[2])

    account_effects.suspend(ana)
    assert rows(night) == [("ben", 1, 1, None), ("cleo", 2, 0, None)]
    assert [each["ranked"] for each in night.view()["entrants"]] == [False, True, True]

    accounts.restore(ana)
    assert rows(night)[0] == ("ana", 1, 2, None)


@pytest.mark.parametrize("how", ["ended early", "called off"])
def test_a_round_in_which_no_table_started_gives_no_points(api, night, how):
    night.play_a_round()
    before, tables = night.standings(), night.seat()
    for party in tables:
        show_up(party, [0, 1])

    if how == "ended early":
        night.do("finish").ok
    else:
        for party in tables:
            night.organiser.delete(party.path).ok

    assert night.standings() == api.everything("/standings") == before
    assert {each["points"] for table in night.view()["tables"] for each in table["players"]} == {None}


def test_a_table_that_was_called_off_gives_its_points_once_another_starts(night):
    off, other = night.seat()
    night.organiser.delete(show_up(off, [0]).path).ok
    assert sum(night.points().values()) == 0

    show_up(other)

    assert {player: points for player, points in night.points().items() if points} == {off.people[0].player["id"]: 1}


def test_an_entrant_who_takes_anothers_name_gets_the_number(organiser, trio, clock):
    night = Night(organiser, trio)
    clock.advance(1)

    trio[0].patch("/me", {"display_name": "cleo"}).ok

    assert [each["label"] for each in night.view()["entrants"]] == ["cleo 2", "ben", "cleo"]
    assert {each["player"]["username"]: each["label"] for each in night.standings()}["cleo"] == "cleo"


def test_so_does_a_guest_who_signs_in_to_an_account_with_anothers_name(api, organiser, trio, clock):
    guest = api.guest("Wren")
    night = Night(organiser, [guest, trio[0]])
    clock.advance(1)

    api.register("double", display_name="ana").post("/me/adopt", {"token": guest.token}).ok

    assert [each["label"] for each in night.view()["entrants"]] == ["ana 2", "ana"]


def test_no_tie_break_tells_of_a_hidden_players_score():
    first, hidden, last = Score(uuid4(), games=1, wins=1), Score(uuid4(), games=2), Score(uuid4(), games=1)

    assert rank([first, hidden, last])[0].decided_by == "wins"
    assert [(each.rank, each.decided_by) for each in rank([first, hidden, last], {hidden.player_id})] == [
        (1, None),
        (3, None),
    ]
