from hashlib import sha256

import pytest

from games.rules.cards import FULL_DECK
from games.rules.commands import Leave, NameCard, ReopenPunishment, Reveal, Settle, SettleByStaff
from games.rules.events import CardRevealed
from games.rules.options import BotLevel
from games.rules.shown import Tally
from games.rules.state import PunishmentStatus as Status
from tests.rules.table import cards, started, types

WINNER, LOSER, BYSTANDER = 1, 2, 0


def naming(top="", **settings):
    table = started(**settings)
    table.play_hand(WINNER, LOSER)
    table.stack_the_deck(top)
    return table


def drawn(top="3S 4H 7D", named="7D", erased=(), **settings):
    table = naming(top, **settings)
    table.erased = frozenset(erased)
    table.move(LOSER, NameCard(named))
    table.move(WINNER, Reveal(all=True))
    return table


def test_the_winner_shuffles_a_full_deck_of_52():
    punishments = [naming(seed=seed).state.punishment for seed in range(5)]
    assert all(sorted(punishment.deck) == sorted(FULL_DECK) for punishment in punishments)
    assert len({punishment.deck for punishment in punishments}) == len({p.salt for p in punishments}) == 5


def test_the_loser_names_one_card_and_then_the_winner_turns():
    table = naming("3S")
    assert table.refusal(WINNER, NameCard("AS")) == "not_your_turn"
    assert table.refusal(WINNER, Reveal()) == "wrong_phase"
    table.move(LOSER, NameCard("AS"))
    assert table.refusal(LOSER, NameCard("KS")) == "wrong_phase"
    assert table.refusal(LOSER, Reveal()) == "not_your_turn"


def test_the_named_card_is_one_of_the_52():
    assert naming().refusal(LOSER, NameCard("JOKER")) == "not_allowed"


def test_cards_are_turned_from_the_top_until_the_named_card_shows():
    table = naming("3S 7D 9C")
    table.move(LOSER, NameCard("7D"))
    assert table.move(WINNER, Reveal()) == [CardRevealed("3S", "spades")]
    assert table.move(WINNER, Reveal())[0] == CardRevealed("7D", None)
    assert (table.phase, table.punishment.revealed) == ("finished", cards("3S 7D"))


def test_every_other_card_turned_is_one_penalty_of_its_suit():
    assert drawn("3S 4H KS 2C 7D", named="7D").punishment.tally == Tally(spades=2, hearts=1, diamonds=0, clubs=1)


def test_the_bottom_card_brings_51_penalties():
    assert drawn(" ".join(FULL_DECK), named="2C").punishment.tally == Tally(13, 13, 13, 12)


def test_anyone_can_check_that_the_deck_was_fixed_before_the_card_was_named():
    table = started()
    table.play_hand(WINNER, LOSER)
    commitment = table.punishment.commitment
    table.move(LOSER, NameCard("7D"))
    table.move(WINNER, Reveal(all=True))
    shown = table.punishment
    assert sha256((shown.salt + ":" + ",".join(shown.deck)).encode()).hexdigest() == commitment
    assert shown.deck[: len(shown.revealed)] == shown.revealed


def test_salt_and_deck_are_secret_until_the_named_card_shows():
    table = naming("3S 7D")
    for seat, move in [(LOSER, NameCard("7D")), (WINNER, Reveal()), (WINNER, Reveal())]:
        assert (table.punishment.salt, table.punishment.deck, table.punishment.status) == (None, None, "drawing")
        table.move(seat, move)
    assert table.punishment.deck[:2] == cards("3S 7D")


@pytest.mark.parametrize("status", [Status.SERVED, Status.FORGIVEN])
def test_the_punishment_is_owed_until_the_winner_settles_it(status):
    table = drawn()
    assert table.punishment.status == "owed"
    assert table.refusal(LOSER, Settle(status)) == table.refusal(BYSTANDER, Settle(status)) == "not_allowed"
    assert types(table.move(WINNER, Settle(status))) == ["punishment_settled"]
    assert table.punishment.status == status


@pytest.mark.parametrize("status", [Status.OWED, Status.DRAWING])
def test_settled_means_served_or_forgiven(status):
    assert drawn().refusal(WINNER, Settle(status)) == "not_allowed"


def test_a_punishment_is_settled_once():
    table = drawn()
    table.move(WINNER, Settle(Status.SERVED))
    assert table.refusal(WINNER, Settle(Status.FORGIVEN)) == "already_settled"
    assert table.order_refusal(SettleByStaff(Status.FORGIVEN)) == "already_settled"


def test_nothing_is_settled_before_the_draw_is_over():
    table = naming()
    assert table.refusal(WINNER, Settle(Status.SERVED)) == "wrong_phase"
    assert table.order_refusal(SettleByStaff(Status.SERVED)) == "wrong_phase"


def test_the_loser_settles_when_the_winner_is_a_bot():
    table = drawn(bots={WINNER: BotLevel.EASY})
    table.move(LOSER, Settle(Status.SERVED))
    assert table.punishment.status == "served"


def test_a_winner_who_left_may_still_settle_or_take_a_rematch():
    table = naming("3S 7D")
    table.move(WINNER, Leave())
    table.move(LOSER, NameCard("7D"))
    table.run_out_the_clock()
    assert table.you(WINNER).actions == ("settle", "rematch")


def test_with_no_penalties_it_is_served_at_once():
    punishment = drawn("7D", named="7D").punishment
    assert (punishment.tally, punishment.status) == (Tally(0, 0, 0, 0), "served")


def test_with_a_bot_as_loser_it_is_served_at_once():
    assert drawn(bots={LOSER: BotLevel.EASY}).punishment.status == "served"


@pytest.mark.parametrize(("seat", "status"), [(WINNER, "forgiven"), (LOSER, "forgiven"), (BYSTANDER, "owed")])
def test_erasing_either_players_account_forgives_it(seat, status):
    assert drawn(erased=[f"p{seat}"]).punishment.status == status


def test_staff_can_settle_and_undo_a_settlement():
    table = drawn()
    assert table.order_refusal(ReopenPunishment()) == "wrong_phase"
    table.order(SettleByStaff(Status.FORGIVEN))
    assert table.punishment.status == "forgiven"
    assert types(table.order(ReopenPunishment())) == ["punishment_reopened"]
    assert table.punishment.status == "owed"


def test_a_punishment_that_settled_itself_cannot_be_reopened():
    for table in (drawn("7D"), drawn(bots={LOSER: BotLevel.EASY}), drawn(erased=["p1"])):
        assert table.order_refusal(ReopenPunishment()) == "not_allowed"
