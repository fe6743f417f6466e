"""Runs of the arena in this process."""

from examples import play
from games.arena.entrants import BuiltInBot, FunctionBot
from games.arena.figures import Figures
from games.arena.hands import ArenaHand
from games.rules.options import BotLevel

EASY, NORMAL, HARD = map(BuiltInBot, BotLevel)
EXAMPLE = FunctionBot("example", play.choose)


def played(entrants, hands, traveling_card=False):
    figures = Figures()
    for number in range(1, hands + 1):
        figures.add(ArenaHand(entrants, number, seed=1, traveling_card=traveling_card).play())
    return figures
