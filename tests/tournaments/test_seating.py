from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments import seating

SIZES = range(3, 14)


def rounds_of(players, size, rounds, seed):
    chance, tables = Random(seed), []
    for _ in range(rounds):
        tables += seating.seat(players, size, list(tables), chance)
    return tables


def repeats(tables):
    return sum(
        times - 1 for times in Counter(pair for each in tables for pair in combinations(sorted(each), 2)).values()
    )


@pytest.mark.parametrize("wanted", SIZES)
def test_tables_hold_3_to_13_differ_by_one_at_most_and_are_as_near_as_can_be(wanted):
    for players in range(3, 501):
        sizes = seating.table_sizes(players, wanted)
        splits = [(players // count, (players + count - 1) // count) for count in range(1, players + 1)]
        nearest = min(max(wanted - low, high - wanted) for low, high in splits if low in SIZES and high in SIZES)

        assert (sum(sizes), max(sizes) - min(sizes) <= 1, set(sizes) <= set(SIZES)) == (players, True, True)
        assert max(abs(size - wanted) for size in sizes) == nearest


@settings(max_examples=60, derandomize=True, deadline=None)
@given(players=st.integers(3, 500), size=st.sampled_from(SIZES), seed=st.integers(0, 99))
def test_everyone_is_seated_once_and_meets_no_more_old_faces_than_by_lot(players, size, seed):
    first = seating.seat(players, size, [], Random(seed))
    second, by_lot = (seating.seat(players, size, earlier, Random(seed + 1)) for earlier in (first, []))

    assert sorted(player for table in second for player in table) == list(range(players))
    assert [len(table) for table in second] == seating.table_sizes(players, size)
    assert repeats(first + second) <= repeats(first + by_lot)


@pytest.mark.parametrize("seed", range(40))
def test_seventeen_at_tables_of_four_repeat_at_most_six_pairs_in_three_rounds(seed):
    assert repeats(rounds_of(17, 4, 3, seed)) <= 6


@pytest.mark.parametrize(("players", "size", "rounds"), [(9, 3, 2), (30, 5, 2), (100, 5, 5), (500, 13, 3)])
def test_nobody_meets_twice_where_there_is_room(players, size, rounds):
    assert repeats(rounds_of(players, size, rounds, seed=1)) == 0
