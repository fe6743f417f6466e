"""A newcomer who plays against bots, and the name that they go by afterwards."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD
from tests.support.browser import click
from tests.support.game_page import Person, posts_of, sit
from tests.support.sandbox import script
from tests.support.scenes import (
    gather,
    stack_the_cards,
    won_against_bots,
)

pytestmark = pytest.mark.needs("chromium")


def play_bots(visitor):
    for step in ("Play against bots", "I know how to play", "Ready"):
        visitor.press(step)
    visitor.sees("Hand 1")


def test_a_first_game_teaches_shows_the_penalties_and_deals_only_when_the_player_is_ready(visitors):
    visitor = Person(visitors.arrive())
    sent = posts_of(visitor)
    visitor.press("Play against bots")
    visitor.sees("Collect four of a kind")
    visitor.stop_clock()
    visitor.press("Try a slam")
    visitor.page.locator(".demo").click()
    visitor.sees("Too early!")
    visitor.wait(4000)
    visitor.start_clock()
    visitor.waits_for_fire()
    visitor.page.mouse.click(5, 5)
    visitor.sees(re.compile(r"^\d+ ms$"))
    visitor.press("What is at stake?")
    shown = visitor.page.locator(".penalties bdi").all_inner_texts()
    assert sent == []

    visitor.press("Ready")

    visitor.sees("Your turn")
    [game] = visitors.api_of(visitor.page).everything("/games?mine=true")
    assert shown == list(game["terms"]["penalties"].values())
    assert game["options"]["turn_seconds"] == 600  # for someone who steps away
    visitor.page.goto("/practice")
    visitor.sees("If you are last")


def test_no_bot_calls_fire_before_the_newcomer_has_had_a_turn(visitors):
    party = stack_the_cards(gather(visitors, ["Otter"], bots=["hard"] * 12), holder=2, first=1).start()
    person = sit(visitors, party, 0)
    person.sees("Your turn")
    assert party.view()["hand"]["fire"] is None


def test_a_rematch_alone_with_bots_is_dealt_at_once(visitors):
    person = sit(visitors, won_against_bots(visitors, visitors.api.guest()), 0)
    person.press("Rematch")
    person.sees("Hand 1")


def test_hints_against_bots_name_a_spare_card_and_stay_off_once_turned_off(visitors):
    party = gather(visitors, ["Otter"], bots=["easy"] * 2)
    person = sit(visitors, script(party, "AS AH AD KC / KS KH KD QC / AC QS QH QD", dealer=2).start(), 0)
    person.sees("You can spare the")
    expect(person.page.locator(".hinted .card")).to_have_accessible_name("king of clubs")

    person.press("Hints")
    person.page.reload()

    person.sees("Your turn")
    expect(person.page.locator(".hinted").or_(person.text("You can spare"))).to_have_count(0)


def test_a_name_typed_at_home_is_kept_against_bots_and_when_joining_by_code(visitors):
    first, second = Person(visitors.arrive()), Person(visitors.arrive())
    first.fill("Your name", "Otter")
    play_bots(first)
    expect(first.page.get_by_role("list", name="Seats")).to_contain_text("Otter")

    party = gather(visitors)
    second.fill("Your name", "Heron")
    second.fill("Code or link", party.view()["code"])
    second.press("Join")
    second.press("Join the table")
    second.sees("Heron (you)")


@pytest.mark.parametrize("locale", ["en", "hr"])
def test_someone_who_tried_the_bots_without_a_name_is_asked_for_one_as_a_host(visitors, locale):
    visitor = Person(visitors.arrive("/practice", locale=locale))
    for selector in (".lesson .quiet", "form .primary"):
        click(visitor.page.locator(selector))
    expect(visitor.fire_button).to_be_visible()
    visitor.page.goto("/?lang=en")

    visitor.fill("Your name", "Otter")
    visitor.press("Open a table")

    visitor.sees("Otter (you)")
    visitor.page.goto("/")
    visitor.sees("Play with friends")
    expect(visitor.page.get_by_label("Your name")).to_have_count(0)


def test_a_nameless_guest_who_has_come_to_a_lobby_is_asked_for_a_name_beside_the_invitation(visitors):
    host = sit(visitors, gather(visitors, ["Guest"]), 0)
    host.fill("Your name", "Otter")
    host.press("Change name")
    host.sees("Otter (you)")
    expect(host.page.get_by_label("Your name")).to_have_count(0)


def test_a_nameless_guest_of_an_earlier_release_is_asked_when_joining_and_named_by_registering(visitors):
    guest = visitors.api.guest("Guest")
    visitor = Person(visitors.arrive(gather(visitors).view()["join_url"], guest))
    expect(visitor.page.get_by_label("Your name")).to_be_empty()

    visitor.page.goto("/account")
    form = visitor.page.get_by_role("form", name="Keep your games")
    form.get_by_label("Username").fill("kingfisher")
    form.get_by_label("Password").fill(PASSWORD)
    click(form.get_by_role("button"))

    visitor.sees("Signed in as kingfisher")
    assert guest.get("/me").ok["display_name"] == "kingfisher"
