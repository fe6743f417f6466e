"""A function gets what the API gives, and is understood as the API understands it."""

import copy
import json
import re
from unittest.mock import patch

import pytest

from examples import play
from games.arena.entrants import Fault, FunctionBot
from games.arena.hands import ArenaHand
from games.engine import chance
from games.rules.decision import Script
from tests.support.arena import EASY, EXAMPLE, HARD, played
from tests.support.tables import Party

in_both_variants = pytest.mark.parametrize("traveling_card", [False, True])
DRAWN_AT_RANDOM = re.compile(r'"(id|player_id|code|join_url)": "[^"]+"')


def comparable(view):
    return DRAWN_AT_RANDOM.sub(r'"\1": "..."', json.dumps(view, indent=1))


def on_the_server(api, hand):
    """The same table with the same deal. Its `people` have None for a built-in bot."""
    state = hand.table.state
    organiser = api.register("organiser", display_name="Organiser")
    game = organiser.post("/games", {"seat": False, "options": {"traveling_card": state.options.traveling_card}}).ok
    party = Party([], game["id"])
    for seat, index in zip(state.seats, hand.seating, strict=True):
        person = None
        if seat.bot:
            organiser.post(f"{party.path}/bots", {"level": seat.bot}).ok
        else:
            person = api.register(f"entrant{index + 1}", display_name=f"Entrant {index + 1}", automated=True)
            person.post("/games/join", {"code": game["code"]}).ok
            person.post(f"{party.path}/agree", {"revision": 1}).ok
        party.people.append(person)
    with patch.object(chance, "script_of", lambda game_id: lambda _: Script(state.hand.dealer, state.hand.cards)):
        organiser.post(f"{party.path}/start").ok
    return party


@in_both_variants
def test_every_view_of_a_hand_equals_the_apis_and_the_same_moves_play_it_there(api, traveling_card):
    asked = []

    def recording(game):
        asked.append((game, play.choose(game)))
        return asked[-1][1]

    hand = ArenaHand([FunctionBot("recording", recording)] * 3, 1, seed=2, traveling_card=traveling_card)
    party = on_the_server(api, hand)
    hand.play()

    for logged in (each for each in hand.table.log if each.moved is not None):
        answers = {game["you"]["seat"]: (game, move) for game, move in asked if game["seq"] == logged.seq - 1}
        for seat, (game, _) in answers.items():
            assert comparable(game) == comparable(party.view(seat))
        path, body = answers[logged.moved][1]
        (party.slam(logged.moved) if path == "slam" else party.do(logged.moved, path, body)).ok
    assert hand.table.state.hand.passes > 1
    assert party.view()["hand"]["fire"]["slammed"] == [slam.seat for slam in hand.table.state.hand.fire.slams]


def test_the_levels_are_shown_as_the_api_shows_them(api):
    hand = ArenaHand([EASY, EXAMPLE, HARD, HARD], 1, seed=1)
    seat = hand.seating.index(1)

    assert comparable(hand.table.view(seat)) == comparable(on_the_server(api, hand).view(seat))


def test_changing_or_keeping_a_view_changes_nothing_and_shows_nothing_later():
    kept = []

    def keeps(game):
        kept.append((game, copy.deepcopy(game)))
        return play.choose(game)

    def spoils(game):
        move = play.choose(game)
        for part in (game["you"]["cards"], game["seats"][0], game["options"], game["terms"]["penalties"], game):
            part.clear()
        return move

    figures = played([FunctionBot("keeps", keeps), FunctionBot("spoils", spoils), HARD], 12)

    assert figures == played([EXAMPLE, EXAMPLE, HARD], 12)
    assert all(view == as_given for view, as_given in kept)


def test_a_move_may_be_a_list_and_a_card_as_people_type_it():
    def lower_case(game):
        move = play.choose(game)
        return move and [move[0], {field: value.lower() for field, value in move[1].items()}]

    assert played([FunctionBot("lower", lower_case), HARD, HARD], 6) == played([EXAMPLE, HARD, HARD], 6)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (("pass", {"card": "2D"}), "made the illegal move ('pass', {'card': '2D'}): You do not hold 2D."),
        (("pass", {"card": "one"}), "card: That is not a card."),
        (("pass", {"crad": "AS"}), "crad: Unknown field. The fields are: card."),
        (("pass", {"card": {"AS"}}), "which is not JSON"),
        (("fire", {}), "You need four of a kind to call Fire."),
        (("punishment/name", {"card": "AS"}), "That cannot be done now: cards are being passed."),
        (("leave", {}), "left the table."),
        (("fold", {}), "returned the unknown move 'fold'."),
        ("AS", "returned 'AS'. Return None, or a move and its body"),
        (("pass", "AS"), "returned ('pass', 'AS')."),
        (None, "returned None on its turn."),
    ],
)
def test_a_wrong_answer_is_a_fault_that_names_the_hand_the_entrant_and_the_cause(answer, cause):
    wrong = FunctionBot("wrong", lambda game: answer if "pass" in game["you"]["actions"] else None)

    with pytest.raises(Fault, match=rf"^In hand 2, entrant 3 \(wrong\) in seat \d .*{re.escape(cause)}"):
        ArenaHand([HARD, HARD, wrong, HARD], 2, seed=1).play()


def test_a_move_out_of_turn_and_a_slam_with_the_wrong_id_are_faults():
    def hasty(game):
        return "pass", {"card": game["you"]["cards"][0]}

    def guessing(game):
        return ("slam", {"fire_id": "0"}) if "slam" in game["you"]["actions"] else play.choose(game)

    for choose, cause in [(hasty, "Wait for your turn"), (guessing, "not this hand's Fire")]:
        with pytest.raises(Fault, match=cause):
            played([FunctionBot("wrong", choose), HARD, HARD], 6)
