"""Untidy input that means something clear. Input that must be refused is in test_bad_input.py."""

import pytest

from tests.support.api import PASSWORD
from tests.support.tables import Party

SUITS = ("spades", "hearts", "diamonds", "clubs")


@pytest.mark.parametrize(("typed", "meant"), [("true", True), ("True", True), (" true ", True), ("false", False)])
def test_numbers_and_truths_may_come_as_text(api, typed, meant):
    sent = {"traveling_card": typed, "max_players": "5", "losses_to_end": " 2 ", "turn_seconds": 20.0}

    options = api.guest().post("/games", {"options": sent}).ok["options"]

    assert [options[name] for name in sent] == [meant, 5, 2, 20]


@pytest.mark.parametrize(
    ("name", "typed"),
    [("max_players", "five"), ("max_players", "5.5"), ("losses_to_end", True), ("traveling_card", "2")],
)
def test_a_value_with_no_clear_meaning_is_named(api, name, typed):
    assert api.guest().post("/games", {"options": {name: typed}}).invalid_fields == [f"options.{name}"]


def test_spaces_around_a_username_are_dropped_but_those_around_a_password_count(api):
    assert api.register(" ana\u00a0").player["username"] == "ana"

    assert api.post("/tokens", {"username": "\tANA ", "password": PASSWORD}).ok["player"]["username"] == "ana"
    assert api.post("/tokens", {"username": "ana", "password": f"{PASSWORD} "}).refusal == "bad_credentials"


@pytest.mark.parametrize("pasted", ["{link}", " {link}/\n", "{link}?from=chat#top", "\u200e{code}\u200b"])
def test_a_pasted_link_or_code_joins_the_game(api, pasted):
    game = api.guest().post("/games").ok

    joined = api.guest().post("/games/join", {"code": pasted.format(link=game["join_url"], code=game["code"])})

    assert joined.ok["id"] == game["id"]


def test_penalties_lose_control_characters(api):
    typed = dict(zip(SUITS, (" Sing\r\na song ", "\u202eHop\u2069", "B\0o\x1bw", "\ufeffČučanj 🙂"), strict=True))
    kept = dict(zip(SUITS, ("Sing a song", "Hop", "Bow", "Čučanj 🙂"), strict=True))
    host = api.guest()

    assert Party.gather([host], setup={"penalties": typed}).view()["terms"]["penalties"] == kept
    assert host.patch(Party.gather([host]).path, {"penalties": typed}).ok["terms"]["penalties"] == kept


@pytest.mark.parametrize("unseen", [" ", "\0", "\u202e", "\u200b\u00a0"])
def test_text_of_which_nothing_shows_is_refused(api, unseen):
    penalties = dict.fromkeys(SUITS, "Hop") | {"clubs": unseen}

    assert api.post("/guests", {"display_name": unseen}).invalid_fields == ["display_name"]
    assert api.guest().post("/games", {"penalties": penalties}).invalid_fields == ["penalties.clubs"]


def test_length_is_counted_in_characters_after_cleaning(api):
    assert api.guest(f" \u202e{'🙂' * 40} ").player["display_name"] == "🙂" * 40
    assert api.post("/guests", {"display_name": "🙂" * 41}).invalid_fields == ["display_name"]
