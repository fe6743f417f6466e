"""The final table, and an evening that goes on for longer than was planned."""

import csv

import pytest
from django.db import transaction

from games import engine
from games.rules.commands import Abort
from tests.support.tournaments import Night, decide, show_up, show_up_to_sets
from tournaments import organising
from tournaments.models import MOST_ROUNDS, Tournament

A_DAY_MS = 86_400_000


def ids(people):
    return [person.player["id"] for person in people]


def play(night, clock, **body):
    """The first at each table wins, and the last loses."""
    tables = night.seat(**body)
    for party in tables:
        decide(show_up_to_sets(party), clock, party.people[0], party.people[-1])
    return tables


@pytest.fixture
def played(api, organiser, people, clock):
    """Nine have played their only round at tables of three."""
    night = Night(organiser, [*people, api.guest()], rounds=1, table_size=3)
    play(night, clock)
    return night


def test_the_finals_winner_is_first_with_fewer_points_and_it_ends_there(organiser, people, clock):
    night = Night(organiser, people[:3], rounds=5, table_size=3)
    best, second, last = people[:3]
    for _ in range(2):
        decide(show_up_to_sets(*night.seat()), clock, best, last)

    (final,) = night.seat(final=True)
    assert [night.view()[each] for each in ("final", "round", "rounds", "finalists")] == [True, 3, 3, []]
    assert organiser.patch(night.path, {"rounds": 9}).refusal == "wrong_phase"
    decide(show_up_to_sets(final), clock, last, second)

    rows = organiser.everything(f"{night.path}/standings?limit=1")
    assert [each["player"]["id"] for each in rows] == ids([last, best, second])
    assert [(each["rank"], each["points"], each["decided_by_final"]) for each in rows] == [
        (1, 2, True),
        (2, 5, False),
        (3, 2, False),
    ]
    text = organiser.get(f"{night.path}/standings?format=csv").content.decode("utf-8-sig")
    assert [row["decided_by_final"] for row in csv.DictReader(text.splitlines())] == ["true", "false", "false"]
    assert [night.view()[each] for each in ("phase", "extendable_until", "finalists")] == ["finished", None, []]
    assert night.do("rounds", body={"final": True}).refusal == "wrong_phase"
    assert organiser.patch(night.path, {"rounds": 9}).refusal == "wrong_phase"


def test_the_final_seats_the_best_who_are_still_in_and_all_who_are_level_with_them(played, organiser):
    order = [each["player"]["id"] for each in played.standings()]
    assert played.view()["finalists"] == order[:3]

    organiser.patch(played.path, {"rounds": 2}).ok
    played.people[order[0]].post(f"{played.path}/leave").ok
    assert played.view()["finalists"] == order[1:6]

    (final,) = played.seat(final=True)
    assert sorted(ids(final.people)) == sorted(order[1:6])


def test_a_final_has_thirteen_seats_at_most(api, organiser):
    night = Night(organiser, [api.guest() for _ in range(15)])
    for party in night.seat():
        engine.order(show_up(party).id, Abort())

    assert [len(party.people) for party in night.seat(final=True)] == [13]


def test_a_final_needs_a_round_that_is_over(night):
    assert (night.view()["finalists"], night.do("rounds", body={"final": True}).refusal) == ([], "wrong_phase")
    night.seat()
    assert (night.view()["finalists"], night.do("rounds", body={"final": True}).refusal) == ([], "round_in_play")


def test_a_final_that_nobody_won_decides_nothing_and_can_be_seated_again(played):
    (final,) = played.seat(final=True)
    engine.order(show_up(final).id, Abort())

    assert not any(each["decided_by_final"] for each in played.standings())
    assert played.do("rounds", body={"final": True}).ok["phase"] == "playing"


def test_rounds_can_be_raised_during_a_round_but_nothing_else_can_change(night, organiser):
    night.seat()

    assert organiser.patch(night.path, {"rounds": 3}).ok["rounds"] == 3
    for body in ({"rounds": 2}, {"rounds": 4, "table_size": 3}, {"rounds": 4, "plan": "gentle"}):
        assert organiser.patch(night.path, body).refusal == "round_in_play"


def test_a_round_can_be_added_for_a_day_and_the_feed_keeps_both_ends(played, organiser, clock, news):
    first = played.standings()
    assert organiser.patch(played.path, {"rounds": 1}).refusal == "wrong_phase"
    clock.advance(A_DAY_MS - 1)

    view = organiser.patch(played.path, {"rounds": 2}).ok
    assert (view["phase"], view["extendable_until"]) == ("playing", None)
    play(played, clock)

    ends = [(each["data"]["round"], each["data"]["standings"]) for each in news("tournament.finished")]
    assert ends == [(1, first), (2, played.standings())]
    clock.advance(A_DAY_MS)
    assert (played.view()["extendable_until"], played.view()["finalists"]) == (None, [])
    assert organiser.patch(played.path, {"rounds": 3}).refusal == "wrong_phase"
    assert played.do("rounds", body={"final": True}).refusal == "wrong_phase"


def test_an_organiser_can_take_back_their_own_end_but_not_staffs(night, organiser):
    night.do("finish").ok
    assert organiser.patch(night.path, {"rounds": 2}).ok["phase"] == "open"

    with transaction.atomic():
        organising.finish(Tournament.objects.select_for_update(no_key=True).get())

    assert organiser.patch(night.path, {"rounds": 3}).refusal == "wrong_phase"


def test_going_on_is_no_way_past_the_cap_on_tournaments(played, organiser, monkeypatch):
    monkeypatch.setattr(organising, "MOST_UNFINISHED", 1)
    Night(organiser)

    assert organiser.patch(played.path, {"rounds": 2}).refusal == "too_many_tournaments"


def test_a_final_to_which_nobody_came_leaves_it_finished_as_it_stood(played, organiser):
    before = played.standings()
    (final,) = played.seat(final=True)

    organiser.post(f"{final.path}/start").ok

    assert [played.view()[each] for each in ("phase", "round", "rounds", "final")] == ["finished", 2, 2, False]
    assert played.standings() == before
    assert played.seat(final=True)


@pytest.mark.parametrize("final", [False, True])
def test_a_last_round_to_which_nobody_came_does_not_end_it(played, organiser, news, final):
    organiser.patch(played.path, {"rounds": 2}).ok
    for party in played.seat():
        organiser.post(f"{party.path}/start").ok

    assert [played.view()[each] for each in ("phase", "round", "rounds", "final")] == ["playing", 2, 3, False]
    assert len(news("tournament.finished")) == 1
    assert played.seat(final=final)


def test_rounds_to_which_nobody_comes_end_at_the_limit(night, organiser):
    Tournament.objects.update(round=MOST_ROUNDS - 1, rounds=MOST_ROUNDS)
    for final in (False, True):
        for party in night.seat(final=final):
            organiser.post(f"{party.path}/start").ok
        assert night.view()["phase"] == "finished"

    assert night.do("rounds", body={"final": True}).refusal == "wrong_phase"
