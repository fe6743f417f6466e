"""Hands played by one simple policy. `python -m tests.rules.simulation` prints the medians in docs/rules.md."""

from statistics import median

from games.rules import commands as c
from games.rules.cards import has_four_of_a_kind
from games.rules.legal import passable
from games.rules.passing import sensible_pass
from games.rules.state import Phase
from tests.rules.table import started

REFUSED_SHARE = 0.4


def passes_until_fire(players, traveling_card, seed):
    table = started(players, traveling_card=traveling_card, seed=seed)
    changed = range(players)
    while table.phase is Phase.PASSING:
        hand = table.state.hand
        giver, receiver = hand.turn, table.state.left_of(hand.turn)
        callers = [n for n in changed if has_four_of_a_kind(hand.cards[n]) and not hand.holds_traveling_card(n)]
        changed = (giver, receiver)
        if callers:
            table.move(callers[0], c.CallFire())
        elif hand.offer_pending:
            table.move(receiver, c.Refuse() if table.chance.random() < REFUSED_SHARE else c.Accept())
        else:
            unwanted = hand.traveling_card.card if hand.traveling_card else None
            card = sensible_pass(hand.cards[giver], passable(table.state, giver), unwanted, table.chance)
            table.move(giver, c.PassCard(card))
    return table.hand.passes


def median_passes(players, traveling_card, hands):
    return median(passes_until_fire(players, traveling_card, seed) for seed in range(hands))


if __name__ == "__main__":
    for variant in ("basic", "traveling card"):
        print(variant, {players: median_passes(players, variant != "basic", hands=600) for players in (3, 4, 6, 13)})
