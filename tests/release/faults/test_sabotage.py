"""A check that cannot fail proves nothing, so each meets a server that breaks its promise."""

import pytest

from tests.release.faults import checks, trial, verdicts
from tests.release.faults.manners import SHORT_WAITS, Manner, one_race
from tests.release.faults.service import EMBEDDED, WITH_POSTGRESQL, Service
from tests.release.faults.stage import Stage
from tests.support.stack import wait_until

QUICK = Manner({}, think_seconds=0.01, aimless_passes=12)


@pytest.mark.parametrize(
    ("sabotage", "catchers"),
    [
        (
            "answers_without_storing",
            [checks.answered_moves_are_stored_once, checks.followers_hear_only_what_was_committed],
        ),
        ("ignores_keys", [checks.retried_requests_happen_once]),
        ("repeats_updates", [checks.followers_hear_every_event_once_in_order]),
        ("counts_games_twice", [checks.statistics_equal_a_rebuild]),
        ("crashes_on_some_moves", [checks.no_answer_is_a_server_error]),
    ],
)
def test_a_fault_in_ordinary_play_is_caught(stack, sabotage, catchers):
    played = trial.run(Service(stack, EMBEDDED, sabotage), [QUICK], lambda record: None)

    assert [check for check in catchers if not list(check(played))] == []
    assert list(checks.every_game_ends(played)) == []


def test_a_game_that_hangs_is_caught(stack):
    def until_someone_dozes(record):
        wait_until(lambda: any(game.waits for game in record.games))

    tables = [QUICK, Manner({"turn_seconds": 1}, aimless_passes=2, dozes=True)]
    played = trial.run(Service(stack, EMBEDDED, "runs_no_timers"), tables, until_someone_dozes, seconds_to_finish=3)

    assert any("is passing" in fault for fault in checks.every_game_ends(played))


@pytest.mark.parametrize(
    ("action", "manner", "catcher"),
    [
        ("pass", Manner(SHORT_WAITS, think_seconds=0.5, aimless_passes=4), checks.nobody_times_out),
        ("fire", Manner(SHORT_WAITS, think_seconds=0, slam_seconds=0.5), checks.nobody_misses_a_slam),
    ],
    ids=["a turn", "a race"],
)
def test_blaming_players_for_an_outage_is_caught(stack, action, manner, catcher):
    def freeze_before_the_next_move(record):
        # A move that the server has read before it freezes is on time, and leaves nobody to blame.
        wait_until(lambda: any(game.moves and game.moves[-1].action == action for game in record.games))
        service.strike("freeze", "web", record)

    service = Service(stack, EMBEDDED, "overlooks_outages")
    played = trial.run(service, [manner], freeze_before_the_next_move)

    assert list(catcher(played))


def test_punishing_the_faster_hand_for_a_restart_is_caught(stack):
    with Stage(Service(stack, EMBEDDED, "forgives_no_delay")) as stage:
        # Chance then decides each race, so there are enough for some to go wrong.
        tables = stage.seat([one_race(900, 1000, 1100)] * 10)
        stage.fire(tables)
        stage.service.restart_web()
        races = stage.verdicts(tables)

    assert any("the wrong loser" in injustice for injustice in verdicts.injustices(races))


@pytest.mark.needs("postgres")
def test_hanging_on_a_frozen_database_is_caught(stack):
    service = Service(stack, WITH_POSTGRESQL, "waits_for_the_database")
    played = trial.run(service, [QUICK], lambda record: service.strike("freeze", "postgres", record))

    assert list(checks.requests_get_a_quick_503_without_the_database(played))


@pytest.mark.needs("postgres")
def test_needing_a_restart_after_the_database_is_back_is_caught(stack):
    def kill_the_database_then_help_out(record):
        service.strike("kill", "postgres", record)
        service.restart_web(seconds=0)

    service = Service(stack, WITH_POSTGRESQL, "never_reconnects")
    service.patience = 3
    played = trial.run(service, [QUICK], kill_the_database_then_help_out)

    assert list(checks.the_service_recovers_by_itself(played))
