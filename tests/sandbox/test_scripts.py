import pytest

from games.rules.cards import FULL_DECK
from tests.support.routes import NO_SUCH_ID
from tests.support.sandbox import expire, script, staged

DEAL = "AS AH AD KC / KS KH KD QC / AC QS QH QD"
WITH_THE_TRAVELING_CARD = "AS AH AD KC / KS KH KD QC 2C / AC QS QH QD"


def hands_of(party):
    return " / ".join(" ".join(party.view(seat)["you"]["cards"]) for seat in range(len(party.people)))


def as_lists(deal):
    return [hand.split() for hand in deal.split("/")]


def test_a_script_fixes_the_dealer_and_the_hands_and_takes_no_seq(sandbox):
    party = staged(sandbox, "lobby")
    seq = party.view()["seq"]

    script(script(party, dealer=1), DEAL.lower())

    assert party.view()["seq"] == seq
    assert (hands_of(party.start()), party.view()["hand"]["turn"]) == (DEAL, 2)


def test_the_hand_of_five_says_who_deals(sandbox):
    party = script(staged(sandbox, "lobby", {"traveling_card": True}), WITH_THE_TRAVELING_CARD).start()

    hand = party.view()["hand"]
    assert (hands_of(party), hand["dealer"], hand["traveling_card"]["dealt_to"]) == (WITH_THE_TRAVELING_CARD, 0, 1)


def test_hands_are_dealt_once_and_the_deck_waits_for_the_punishment(sandbox):
    party = script(staged(sandbox, "paused", {"losses_to_end": 5}), DEAL, deck="2H 9C")

    expire(party)
    assert hands_of(party) == DEAL
    party.play_until("reacting")
    expire(party)
    expire(party)
    assert hands_of(party) != DEAL

    while party.view()["phase"] != "finished":
        party.step() or expire(party)
    deck = party.view()["punishment"]["deck"]
    assert (deck[:2], sorted(deck)) == (["2H", "9C"], sorted(FULL_DECK))


def test_chance_deals_if_the_table_has_changed_since_the_script(sandbox):
    party = script(staged(sandbox, "lobby"), DEAL)
    party.do(0, "bots").ok

    assert [seat["card_count"] for seat in party.start().view()["seats"]] == [4] * 4


@pytest.mark.parametrize(
    ("phase", "options", "body", "why"),
    [
        ("lobby", {}, {"dealer": 3}, "dealer: The last seat at this table is 2."),
        ("paused", {}, {"dealer": 2}, "dealer: The deal moves to the left, so seat 0 deals next."),
        ("lobby", {}, {"hands": as_lists(DEAL)[:2]}, "hands: Give one hand for each seat. There are 3."),
        ("lobby", {}, {"hands": as_lists(WITH_THE_TRAVELING_CARD)}, "not in this table's deck: 2C."),
        ("lobby", {}, {"hands": as_lists(DEAL.replace("KC /", "/ KC"))}, "must be 4, 4, 4."),
        ("lobby", {"traveling_card": True}, {"hands": as_lists(DEAL)}, "hands: The deal is missing 2C."),
        ("lobby", {"traveling_card": True}, {"dealer": 2, "hands": as_lists(WITH_THE_TRAVELING_CARD)}, "be 5, 4, 4."),
        ("lobby", {}, {"hands": [["AS"], ["1X"]]}, "hands.1.0: That is not a card."),
        ("lobby", {}, {"hands": ["AS"]}, "hands.0: Send a list"),
        ("lobby", {}, {"deck": ["AS", "as"]}, "deck: The punishment deck has each of the 52 cards once"),
        ("lobby", {}, {"deck": ["JOKER"]}, "and no joker."),
    ],
)
def test_a_deal_that_the_rules_could_not_make_is_refused_with_the_reason(sandbox, phase, options, body, why):
    answer = sandbox.post(f"/sandbox{staged(sandbox, phase, options).path}/script", body)

    assert answer.refusal == "invalid"
    assert why in answer.json["detail"]


@pytest.mark.parametrize(
    ("last_card", "params"),
    [
        ("QH", {"missing": ["QD"], "extra": ["QH"]}),
        ("", {"missing": ["QD"]}),
        ("7D", {"missing": ["QD"], "extra": ["7D"]}),
    ],
)
def test_wrong_cards_are_named_as_missing_or_extra(sandbox, last_card, params):
    hands = as_lists(DEAL.replace("QD", last_card))

    answer = sandbox.post(f"/sandbox{staged(sandbox, 'lobby').path}/script", {"hands": hands})

    assert (set(answer.invalid_fields), answer.json["params"]) == ({"hands"}, params)


def test_a_sentence_that_fits_many_fields_is_said_once(sandbox):
    answer = sandbox.post(f"/sandbox{staged(sandbox, 'lobby').path}/script", {"hands": [[1, 2, 3, 4]] * 3})

    fields, sentence = answer.invalid_fields, answer.json["errors"][0]["detail"]
    assert (len(fields), answer.json["detail"]) == (12, f"{', '.join(fields)}: {sentence}")


def test_hands_that_are_already_dealt_do_not_change(sandbox):
    party = staged(sandbox, "passing")
    dealt = hands_of(party)

    assert hands_of(script(party, DEAL)) == dealt != DEAL


def test_hands_need_a_table_that_could_start(sandbox):
    game = sandbox.guest().post("/games").ok

    assert sandbox.post(f"/sandbox/games/{game['id']}/script", {"hands": as_lists(DEAL)}).invalid_fields == ["hands"]


def test_a_deck_that_has_been_committed_to_cannot_be_scripted(sandbox):
    assert sandbox.post(f"/sandbox{staged(sandbox, 'naming').path}/script", {"deck": ["AS"]}).refusal == "wrong_phase"


@pytest.mark.parametrize("route", ["script", "expire"])
def test_an_unknown_game_is_not_found(sandbox, route):
    assert sandbox.post(f"/sandbox/games/{NO_SUCH_ID}/{route}").refusal == "not_found"
