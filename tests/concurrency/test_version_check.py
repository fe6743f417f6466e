"""Races that the version check decides. Each has a twin that shows what happens without it.

Without it the event log's primary key still stops the second write, but as a server error, and the move is lost.
"""

import re
from functools import partial

import pytest

from games.models import Pass, Reaction, Result, Seat
from games.rules.evolve import replay
from games.selectors import snapshots
from games.timers import checks
from tests.concurrency.racing import outcomes, race, rewrite_the_write
from tests.engine.scenes import CLOSES_MS, DEADLINE_MS, dealt_sets, elapsed, event_types, fired, queued, turn
from tests.support.tables import Party

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("real_commits")]


@pytest.fixture
def no_version_check(monkeypatch):
    rewrite_the_write(monkeypatch, lambda text: re.sub(r'AND stored."\w+" = given.was_\w+|SKIP LOCKED', "", text))


def assert_log_gives_state(party):
    state = snapshots.load(party.id).state
    assert replay(snapshots.logged_events(party.id, 0, state.seq + 100)) == state


def two_passes(trio):
    party = Party.gather(trio).start()
    seat, cards = turn(party)
    return party, race(*(partial(party.do, seat, "pass", {"card": card}) for card in cards[:2]))


def test_of_two_passes_at_once_one_moves_a_card(trio):
    party, answers = two_passes(trio)

    assert outcomes(answers) == ["not_your_turn", "ok"]
    (accepted,) = (answer.json for answer in answers if answer.status == 200)
    assert party.view(accepted["you"]["seat"]) == accepted
    assert Pass.objects.count() == 1
    assert_log_gives_state(party)


def test_two_passes_go_wrong_without_the_version_check(trio, no_version_check):
    _, answers = two_passes(trio)

    assert outcomes(answers) == ["ok", "server_error"]


def two_fires(trio):
    party = dealt_sets(trio)
    seq = party.view()["seq"]
    answers = race(partial(party.do, 0, "fire"), partial(party.do, 1, "fire"))
    return party, answers, event_types(party, after=seq)


def test_of_two_fires_at_once_one_wins_and_the_other_is_a_slam(trio):
    party, answers, events = two_fires(trio)

    fire = party.view()["hand"]["fire"]
    assert outcomes(answers) == ["ok", "ok"]
    assert events == ["fire_called", "slammed"]
    assert fire["slammed"] == [1 - fire["seat"]]
    assert_log_gives_state(party)


def test_the_second_fire_is_lost_without_the_version_check(trio, no_version_check):
    _, answers, events = two_fires(trio)

    assert outcomes(answers) == ["ok", "server_error"]
    assert events == ["fire_called"]


def twelve_slams(api, clock):
    party, slam = fired([api.guest() for _ in range(13)])
    slammers = [queued(party.people[seat], since=clock.ms + 100 + seat) for seat in range(1, 13)]
    clock.advance(200)
    return party, race(*(partial(person.post, f"{party.path}/slam", slam) for person in slammers))


def test_all_slams_at_once_land_and_the_last_to_arrive_loses(api, clock):
    party, answers = twelve_slams(api, clock)

    assert outcomes(answers) == ["ok"] * 12
    assert elapsed(party.view()) == {seat: 100 + seat for seat in range(1, 13)}
    assert list(Result.objects.values_list("loser", "reason")) == [(12, "last")]
    assert Reaction.objects.count() == 12
    assert_log_gives_state(party)


def test_all_slams_but_one_are_lost_without_the_version_check(api, clock, no_version_check):
    party, answers = twelve_slams(api, clock)

    assert outcomes(answers) == ["ok"] + ["server_error"] * 11
    assert len(party.view()["hand"]["fire"]["slammed"]) == 1


def slam_against_the_deadline(trio, clock, first):
    party, slam = fired(trio)
    just_in_time = queued(trio[1], since=clock.ms + DEADLINE_MS)
    clock.advance(CLOSES_MS)
    racers = {"slam": partial(just_in_time.post, f"{party.path}/slam", slam), "timer": checks.sweep}
    order = sorted(racers, key=lambda name: name != first)
    return party, race(*map(racers.get, order), in_order=True)[order.index("slam")]


def test_a_slam_stored_just_before_the_window_closes_counts(trio, clock):
    party, answer = slam_against_the_deadline(trio, clock, first="slam")

    assert answer.status == 200
    assert elapsed(party.view()) == {1: DEADLINE_MS, 2: None}
    assert Result.objects.get().loser == 2
    assert_log_gives_state(party)


def test_the_window_fails_to_close_behind_a_slam_without_the_version_check(trio, clock, no_version_check):
    party, _ = slam_against_the_deadline(trio, clock, first="slam")

    assert party.view()["phase"] == "reacting"


def test_a_slam_overtaken_by_the_closing_window_is_refused(trio, clock):
    party, answer = slam_against_the_deadline(trio, clock, first="timer")

    assert answer.refusal == "wrong_phase"
    assert elapsed(party.view()) == {1: None, 2: None}
    assert_log_gives_state(party)


def test_an_overtaken_slam_goes_wrong_without_the_version_check(trio, clock, no_version_check):
    _, answer = slam_against_the_deadline(trio, clock, first="timer")

    assert answer.refusal == "server_error"


def two_for_the_last_seat(api):
    party = Party.gather([api.guest(), api.guest()], max_players=3)
    invitation = {"code": party.view()["code"]}
    return party, race(*(partial(api.guest().post, "/games/join", invitation) for _ in range(2)))


def test_of_two_players_one_gets_the_last_seat(api):
    party, answers = two_for_the_last_seat(api)

    assert outcomes(answers) == ["ok", "table_full"]
    seated = [str(player) for player in Seat.objects.order_by("number").values_list("player", flat=True)]
    assert [seat["player_id"] for seat in party.view()["seats"]] == seated
    assert len(seated) == 3
    assert_log_gives_state(party)


def test_the_last_seat_goes_wrong_without_the_version_check(api, no_version_check):
    _, answers = two_for_the_last_seat(api)

    assert outcomes(answers) == ["ok", "server_error"]
