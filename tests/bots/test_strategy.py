from collections import Counter
from random import Random

import pytest

from games.bots.strategy import choose_move
from games.rules import commands as c
from games.rules.options import BotLevel
from tests.rules.table import position, started

EASY, NORMAL, HARD = BotLevel
at_every_level = pytest.mark.parametrize("level", BotLevel)


def choices(table, seat, level):
    """How often the level makes each move in 400 tries."""
    chance = Random(0)
    return Counter(choose_move(level, table.hand, table.you(seat), chance) for _ in range(400))


@at_every_level
def test_a_bot_with_a_set_calls_fire(level):
    assert set(choices(position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC"), 0, level)) == {c.CallFire()}


@at_every_level
def test_a_bot_waits_for_its_turn(level):
    assert set(choices(position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC"), 1, level)) == {None}


@at_every_level
def test_a_bot_never_passes_the_refused_card(level):
    table = position("AS AH AD AC 2C", "KS KH KD QC", "QS QH QD KC")
    table.move(0, c.PassCard("2C"))
    table.move(1, c.Refuse())
    assert {move.card for move in choices(table, 0, level)} == {"AS", "AH", "AD", "AC"}


@at_every_level
def test_a_bot_names_a_card_and_turns_the_deck_card_by_card(level):
    table = started()
    table.play_hand(winner=0, loser=1)
    assert {type(move) for move in choices(table, 1, level)} == {c.NameCard}
    table.move(1, c.NameCard("7D"))
    assert set(choices(table, 0, level)) == {c.Reveal(all=False)}


def test_harder_bots_keep_their_sets_more_surely():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC")
    easy, normal, hard = (choices(table, 0, level)[c.PassCard("KC")] for level in BotLevel)
    assert easy < normal < hard == 400


def test_a_hard_bot_sometimes_offers_a_decoy_but_never_from_its_set():
    table = position("AS AH AD KC 2C", "KS KH KD QC", "QS QH QD AC")
    assert set(choices(table, 0, HARD)) == {c.PassCard("2C"), c.PassCard("KC")}


def test_a_hard_bot_refuses_the_first_offer_of_a_starter_who_showed_the_traveling_card():
    table = position("AS AH AD KC 2C", "KS KH KD QC", "QS QH QD AC")
    table.move(0, c.PassCard("2C"))
    assert set(choices(table, 1, HARD)) == {c.Refuse()}
    assert set(choices(table, 1, EASY)) == {c.Accept(), c.Refuse()}
