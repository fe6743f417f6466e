"""A seat's view in, a move out."""

from random import Random

from games.rules import commands as c
from games.rules.cards import FULL_DECK, Card, count_ranks, rank_of
from games.rules.commands import Action
from games.rules.options import BotLevel
from games.rules.passing import sensible_pass
from games.rules.shown import HandView, YourView

_CARELESSNESS = {BotLevel.EASY: 0.6, BotLevel.NORMAL: 0.2, BotLevel.HARD: 0.0}
_CARELESS_FOR_PASSES = 60  # any longer, and large tables of easy bots play void hands
_SUSPICION = {BotLevel.EASY: 0.15, BotLevel.NORMAL: 0.4, BotLevel.HARD: 0.4}
_HARD_BLUFF = 0.3


def choose_move(level: BotLevel, hand: HandView, you: YourView, chance: Random) -> c.Move | None:
    if Action.SLAM in you.actions and hand.fire:
        return c.SlamTable(hand.fire.id)
    if Action.FIRE in you.actions:
        return c.CallFire()
    if Action.PASS in you.actions:
        return c.PassCard(_card_to_pass(level, hand, you, chance))
    if Action.ACCEPT in you.actions:
        return c.Refuse() if _refuses(level, hand, chance) else c.Accept()
    if Action.NAME in you.actions:
        return c.NameCard(chance.choice(FULL_DECK))
    if Action.REVEAL in you.actions:
        return c.Reveal()
    return None


def _card_to_pass(level: BotLevel, hand: HandView, you: YourView, chance: Random) -> Card:
    if hand.passes < _CARELESS_FOR_PASSES and chance.random() < _CARELESSNESS[level]:
        return chance.choice(you.passable)
    traveling_card = hand.traveling_card.card if hand.traveling_card else None
    if level is BotLevel.HARD and hand.offer is None and traveling_card in you.cards:
        # A refused decoy lets the traveling card through as the forced second card.
        counts = count_ranks(you.cards)
        decoys = [card for card in you.passable if card != traveling_card and counts[rank_of(card)] == 1]
        if decoys and chance.random() < _HARD_BLUFF:
            return chance.choice(decoys)
    return sensible_pass(you.cards, you.passable, traveling_card, chance)


def _refuses(level: BotLevel, hand: HandView, chance: Random) -> bool:
    # Whoever was seen to be dealt the traveling card most likely offers it on their first turn.
    starter_has_it = hand.passes == 0 and hand.traveling_card and hand.traveling_card.dealt_to == hand.turn
    if level is BotLevel.HARD and starter_has_it:
        return True
    return chance.random() < _SUSPICION[level]
