import pytest

from games.arena.entrants import BuiltInBot, FunctionBot
from games.arena.figures import wilson_interval
from games.arena.report import summary
from games.rules import commands as c
from games.rules.cards import has_four_of_a_kind
from games.rules.legal import passable
from games.rules.options import BotLevel
from games.rules.passing import sensible_pass
from games.rules.state import Phase
from tests.support.arena import EASY, HARD, NORMAL, played

in_both_variants = pytest.mark.parametrize("traveling_card", [False, True])


class ReferenceBot(BuiltInBot):
    """Passes as the server does after a timeout, refuses 40% of offers, and calls as soon as it can."""

    def choose(self, table, seat):
        state, hand = table.state, table.state.hand
        if state.phase is Phase.REACTING:
            return c.SlamTable(hand.fire.id)
        if has_four_of_a_kind(hand.cards[seat]) and not hand.holds_traveling_card(seat):
            return c.CallFire()
        if hand.offer_pending and seat == state.left_of(hand.turn):
            return c.Refuse() if table.chance.random() < 0.4 else c.Accept()
        if not hand.offer_pending and seat == hand.turn:
            unwanted = hand.traveling_card.card if hand.traveling_card else None
            return c.PassCard(sensible_pass(hand.cards[seat], passable(state, seat), unwanted, table.chance))
        return None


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
def test_hands_come_near_the_reference_medians(players, traveling_card, hands, reference):
    figures = played([ReferenceBot(BotLevel.NORMAL)] * players, hands, traveling_card)
    assert figures.median_length == pytest.approx(reference, rel=0.1, abs=1)


@in_both_variants
def test_hard_bots_lose_less_often_and_call_fire_more_often_than_easy_ones(traveling_card):
    easy, normal, hard = range(3)
    figures = played([EASY, NORMAL, HARD, NORMAL], 600, traveling_card)
    assert figures.losses[hard] < figures.losses[normal] < figures.losses[easy]
    assert figures.fires[hard] > 1.5 * figures.fires[easy]


@in_both_variants
def test_a_full_table_of_easy_bots_still_gets_to_a_fire(traveling_card):
    assert played([EASY] * 13, 10, traveling_card).fires.total() == 10


def test_a_hand_in_which_nobody_calls_is_void_and_in_nobodys_share():
    def never_calls(game):
        return ("pass", {"card": game["you"]["passable"][0]}) if game["you"]["passable"] else None

    entrants = [FunctionBot("quiet", never_calls)] * 3

    assert list(summary(entrants, played(entrants, 2))) == [
        "Nobody called Fire.",
        "Void hands: 2. Median length of a hand: 120 passes.",
    ]


@pytest.mark.parametrize(
    ("count", "total", "interval"), [(0, 10, (0, 0.2775)), (50, 100, (0.4038, 0.5962)), (1, 1, (0.2065, 1))]
)
def test_the_interval_is_wilsons(count, total, interval):
    assert wilson_interval(count, total) == pytest.approx(interval, abs=1e-4)
