"""The server's own trouble never chooses the loser. Times are milliseconds after the Fire."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules.commands import CallFire, NoteClockStep, SlamTable
from games.rules.trouble import NOT_YET_KNOWN, Outage, Trouble
from tests.rules.table import position, types


def race(stored=0, handed=None, outages=(), lost_a_process=False, **options):
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC", **{"losses_to_end": 5} | options)
    table.move(0, CallFire())
    at = table.now
    handed_at = {seat: at + ms for seat, ms in (handed or {}).items()}
    spans = tuple(Outage(at + began, at + ended) for began, ended in outages)
    table.trouble = Trouble(True, at + stored, handed_at, spans, lost_a_process)
    return table


def times(table):
    return {each.seat: (each.ms, each.server_delay_ms) for each in table.result.reactions}


def is_void(events):
    return types(events)[-1] == "hand_voided" and events[-1].reason == "outage"


def test_a_late_handover_is_added_to_that_racers_allowance_alone():
    table = race(handed={1: 1000})
    table.slam(2, after_ms=1000, reaction_ms=0)
    table.slam(1, after_ms=1350, reaction_ms=300)

    assert (times(table), table.result.loser) == ({1: (300, 1000), 2: (700, 0)}, 2)


def test_without_a_report_the_known_delay_is_taken_off():
    table = race(stored=20, handed={1: 1000})
    table.slam(2, after_ms=920)
    table.slam(1, after_ms=1300)

    assert (times(table), table.result.loser) == ({1: (300, 1000), 2: (900, 20)}, 2)


def test_a_racer_who_slams_before_their_stream_heard_gains_nothing_by_it():
    table = race(stored=20, handed={1: 1000})
    table.slam(2, after_ms=320)
    table.slam(1, after_ms=520)

    assert times(table) == {1: (500, 20), 2: (300, 20)}


@pytest.mark.parametrize(("after_ms", "counted"), [(2100, 300), (4600, 300), (4700, 400)])
def test_an_outage_is_forgiven_with_two_seconds_more_for_the_repeat(after_ms, counted):
    table = race(outages=[(100, 2100)])
    table.slam(2, after_ms=2100, reaction_ms=900)
    table.slam(1, after_ms=after_ms, reaction_ms=300)

    assert (times(table), table.result.loser) == ({1: (counted, 2000), 2: (900, 2000)}, 2)


def test_outages_that_overlap_each_other_and_the_handover_count_once():
    table = race(handed={1: 500}, outages=[(-100, 700), (600, 1000), (650, 800), (1200, 1300), (1900, 3000)])
    table.slam(2, after_ms=50, reaction_ms=50)
    table.slam(1, after_ms=2000, reaction_ms=400)

    assert times(table)[1] == (400, 1200)


def test_an_outage_after_a_slam_forgives_it_nothing():
    table = race(outages=[(1000, 3000)])
    table.slam(1, after_ms=900, reaction_ms=0)
    table.slam(2, after_ms=3100, reaction_ms=1200)

    assert times(table)[1] == (600, 0)


@pytest.mark.parametrize("other_report", [None, 900])
def test_a_slam_without_a_report_that_an_outage_held_up_voids_the_hand(other_report):
    table = race(outages=[(100, 2100)])
    table.slam(1, after_ms=2200, reaction_ms=other_report)

    assert is_void(table.slam(2, after_ms=2300))
    assert (table.phase, table.state.results) == ("paused", ())
    assert types(table.run_out_the_clock()) == ["hand_dealt"]


def test_there_is_no_doubt_about_one_who_had_not_slammed_when_the_others_had():
    table = race(outages=[(500, 2100)])
    table.slam(1, after_ms=300)
    table.slam(2, after_ms=2300)

    assert table.result.loser == 2


def test_hands_that_outages_void_are_no_stalemate():
    table = race()
    for _ in range(4):
        assert is_void(table.order(NoteClockStep()))
        table.run_out_the_clock()
        table.redeal("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
        table.move(0, CallFire())

    assert (table.phase, table.state.voids_in_a_row) == ("reacting", 0)


def test_a_slam_from_before_its_fire_shows_that_the_clock_stepped():
    table = race()
    table.slam(1, after_ms=300, reaction_ms=300)

    assert is_void(table.slam(2, after_ms=-150, reaction_ms=1850))


def test_a_step_of_the_clock_starts_any_other_wait_again():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    table.wait(-600_000)

    assert (types(table.order(NoteClockStep())), table.ms_left) == (["clock_restarted"], 30_000)


def test_just_after_a_process_was_lost_a_miss_is_in_doubt_and_reports_are_believed():
    missed, late = race(lost_a_process=True), race(lost_a_process=True)
    for table in (missed, late):
        table.slam(1, after_ms=900, reaction_ms=900)
    late.slam(2, after_ms=5000, reaction_ms=300)

    assert is_void(missed.run_out_the_clock())
    assert late.result.loser == 1


@pytest.mark.parametrize(("report", "phase"), [(400, "paused"), (None, "reacting"), (0, "reacting")])
def test_the_verdict_waits_for_the_servers_word_unless_every_report_is_believed(report, phase):
    table = race()
    table.trouble = NOT_YET_KNOWN
    table.slam(1, after_ms=300, reaction_ms=250)
    table.slam(2, after_ms=500, reaction_ms=report)

    assert table.phase == phase


def test_the_window_stays_open_for_as_long_as_the_fire_was_late():
    table = race(handed={1: 80})
    table.wait(5381)
    assert table.refusal(1, SlamTable(table.hand.fire.id)) == "wrong_phase"

    assert types(table.slam(1, after_ms=5380)) == ["slammed"]


def test_a_time_under_100_ms_is_marked_and_still_counts():
    table = race()
    table.slam(1, after_ms=99)
    table.slam(2, after_ms=100)

    assert ([each.implausible for each in table.result.reactions], table.result.loser) == ([True, False], 2)


def test_any_report_can_be_stored():
    table = race()
    table.slam(1, after_ms=300, reaction_ms=1e300)

    assert table.state.current_fire.slams[0].reported_ms < 2**63


racers = st.tuples(st.integers(150, 1000), st.integers(0, 1000), st.booleans(), st.integers(0, 1000))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(racers, racers, st.integers(0, 2000), st.integers(1, 2000))
def test_whatever_the_server_does_the_quicker_racer_never_loses(first, second, began, lasts):
    people = dict(enumerate([first, second], start=1))
    table = race(handed={seat: told for seat, (_, told, _, _) in people.items()}, outages=[(began, began + lasts)])
    slams = []
    for seat, (true_ms, told, reports, repeats_after) in people.items():
        struck = began < told + true_ms < began + lasts
        slams.append((began + lasts + repeats_after if struck else told + true_ms, seat, true_ms if reports else None))

    for arrived, seat, report in sorted(slams):
        events = table.slam(seat, arrived, report)

    if is_void(events):
        assert not (first[2] and second[2])
    else:
        assert people[table.result.loser][0] == max(first[0], second[0])
