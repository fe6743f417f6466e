import pytest

from tests.rules.simulation import median_passes


@pytest.mark.parametrize(
    ("players", "traveling_card", "hands", "reference"),
    [
        (3, False, 600, 4),
        (4, False, 600, 9),
        (6, False, 400, 22),
        (13, False, 150, 116),
        (3, True, 600, 8),
        (4, True, 600, 15),
        (6, True, 400, 34),
        (13, True, 150, 151),
    ],
)
def test_simulated_hands_come_near_the_reference_medians(players, traveling_card, hands, reference):
    assert median_passes(players, traveling_card, hands) == pytest.approx(reference, rel=0.1, abs=1)
