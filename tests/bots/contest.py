"""Bots against bots. `python -m tests.bots.contest` prints the shares in docs/rules.md."""

from collections import Counter
from random import Random

from games.bots.pace import plan_wakes
from games.bots.strategy import choose_move
from games.bots.turns import wake
from games.rules.options import BotLevel
from games.rules.state import Phase
from tests.rules.table import started


def play_out(table):
    """Plays the hand just dealt. A table needs a person: the one in seat 0 plays as a normal bot, but at once."""
    wakes, planned = {}, len(table.log) - 1
    while table.phase in (Phase.PASSING, Phase.REACTING):
        wakes = dict(plan_wakes(table.state, table.log[planned:], wakes, table.now, table.chance))
        planned = len(table.log)
        if move := choose_move(BotLevel.NORMAL, table.hand, table.you(0), table.chance):
            table.move(0, move)
        else:
            seat = min(wakes, key=wakes.get)
            table.now = wakes.pop(seat)
            table.keep(wake(table.state, seat, table.occasion()))


def contest(traveling_card, hands):
    """Hands won and hands lost by level, with one bot of each seated at random beside the person."""
    fires, losses = Counter(), Counter()
    for seed in range(hands):
        bots = dict(enumerate(Random(f"seats {seed}").sample(list(BotLevel), 3), start=1))
        table = started(4, bots=bots, traveling_card=traveling_card, seed=seed)
        play_out(table)
        for result in table.state.results:
            fires[bots.get(result.winner, "person")] += 1
            losses[bots.get(result.loser, "person")] += 1
    return fires, losses


if __name__ == "__main__":
    HANDS = 2000
    for variant in ("basic", "traveling card"):
        fires, losses = contest(variant != "basic", HANDS)
        for level in BotLevel:
            print(f"{variant}, {level}: calls Fire in {fires[level] / HANDS:.0%}, loses {losses[level] / HANDS:.0%}")
