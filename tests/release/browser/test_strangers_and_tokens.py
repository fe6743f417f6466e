"""Quick tables, the list of public ones, and what an account offers to programs."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import Api
from tests.support.game_page import STOP_THE_CLOCK, Person, dealt, gather, no_quick_table_waits, sit, wait

pytestmark = pytest.mark.needs("chromium")

# The list's timer is the test's to fire, and the page's visibility its to set.
BY_HAND = """
    window.setInterval = (look) => { window.look = look };
    Object.defineProperty(document, "hidden", { get: () => Boolean(window.away) });
"""


def test_a_stranger_who_agrees_plays_and_one_who_does_not_is_told_why_and_tries_again(visitors):
    no_quick_table_waits(visitors)
    keen, slow = Person(visitors.arrive()), Person(visitors.arrive(signed_in_as=visitors.api.guest("Sloth")))
    keen.press("Play with strangers")
    keen.page.get_by_role("dialog").get_by_label("Your name").fill("Otter")
    keen.page.keyboard.press("Enter")
    keen.sees("Otter (you)")
    slow.button("Play with strangers").dblclick()
    slow.sees("Agree in time to keep your seat")
    first = slow.page.url
    expect(slow.page.get_by_role("main").get_by_role("button")).to_have_text(["Leave the table", re.compile("I agree")])

    keen.press("I agree")

    keen.sees(re.compile(r"The game starts in \d+ s"))
    expect(slow.text("You did not agree to the penalties in time")).to_be_visible(timeout=40_000)
    keen.sees("Hand 1")
    assert sum(bool(seat["bot"]) for seat in visitors.api.get(first.removeprefix(visitors.url)).ok["seats"]) == 3
    slow.press("Try again")
    slow.sees("Sloth (you)")
    second = slow.page.url
    assert second != first

    slow.press("Leave the table")
    slow.sees("Don't be last.")
    slow.page.goto(second)
    slow.sees("Everyone left, or did not agree in time.")
    expect(slow.button("Play with strangers")).to_be_visible()


def test_public_tables_come_and_go_while_the_page_is_in_view_and_no_finger_is_on_them(visitors):
    organiser = visitors.api.guest()

    def open_table(name):
        return f"/games/{organiser.post('/games', {'seat': False, 'visibility': 'public', 'name': name}).ok['id']}"

    early = open_table("<b>Early</b> birds")
    visitor = Person(visitors.arrive("/rules"))
    page = visitor.page
    page.add_init_script(BY_HAND)
    page.goto("/")
    rows = page.locator(".public li").filter(has_text=re.compile("Early</b> birds|Night owls"))
    expect(rows).to_contain_text(["<b>Early</b> birds"])
    late = open_table("Night owls")
    asked = "window.away = true; const real = fetch; let asked = false; fetch = () => { asked = true }; look();"
    assert not page.evaluate(f"() => {{ {asked} fetch = real; window.away = false; return asked }}")

    page.evaluate(STOP_THE_CLOCK)
    page.locator(".public h2").hover()
    with page.expect_response("**/games?*") as answer:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert "Night owls" in answer.value.text()
    page.wait_for_timeout(300)
    expect(rows).to_have_count(1)
    page.mouse.move(0, 0)
    wait(visitor, 60_000)
    expect(rows).to_contain_text(["Early", "Night owls"])

    organiser.delete(early).ok
    assert not page.evaluate(f"() => {{ {asked.replace('true;', 'false;', 1)} fetch = real; return asked }}")  # idle
    page.keyboard.press("Shift")
    page.evaluate("look()")
    expect(rows).to_contain_text(["Night owls"])
    expect(rows).to_have_count(1)
    organiser.delete(late).ok


def test_a_token_is_shown_once_does_what_its_scope_says_and_is_revoked_after_a_question(visitors):
    visitors.expect_failed_request("403.*/me/tokens")
    owner = visitors.api.guest()
    person = Person(visitors.arrive("/account", owner))
    rows = person.page.get_by_role("region", name="Devices and tokens").get_by_role("listitem")
    expect(rows).to_contain_text(["this device"])
    expect(rows.get_by_role("button")).to_have_count(0)
    person.fill("What is it for?", "<i>Scores</i>")
    person.page.get_by_label("Club's feed").check()
    person.press("Make a token")
    person.sees("You may not read the club's feed")

    person.page.get_by_label("Read only").check()
    person.press("Make a token")
    person.press("Copy the token")
    person.sees("Copied")
    person.press("Done")
    field = person.page.get_by_label("What is it for?")
    field.press("ControlOrMeta+v")  # tokens are shorter than the longest name
    program = Api(visitors.api.send, token=field.input_value(), player=owner.player)
    expect(person.page.get_by_label("Your new token")).to_have_count(0)
    assert program.post("/games").refusal == "out_of_scope"

    person.press("Revoke <i>Scores</i>")
    person.press("Cancel")
    expect(rows).to_contain_text(["this device", "<i>Scores</i> Read only"])
    assert program.get("/me").ok["id"] == owner.player["id"]
    person.press("Revoke <i>Scores</i>")
    person.confirm()
    expect(rows).to_have_count(1)
    assert program.get("/me").refusal == "not_authenticated"


def test_a_program_is_marked_in_the_lobby_at_the_table_and_on_its_page(visitors):
    people = [visitors.api.guest("Otter"), visitors.api.guest("Lynx"), visitors.api.register("tin", automated=True)]
    for party, place in ((gather(visitors, people=people), ".company li"), (dealt(visitors, people=people), ".seat")):
        page = sit(visitors, party, 0).page
        mark = page.get_by_role("img", name="program")
        expect(page.locator(place).filter(has=mark)).to_have_text([re.compile("tin")])

    page.goto("/players/tin")

    expect(page.get_by_role("heading", level=1).filter(has=mark)).to_be_visible()
