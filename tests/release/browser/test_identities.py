"""People stay who they are: at a table, on another device, and when they sign in."""

import json
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD
from tests.support.browser import click
from tests.support.game_page import Person, sit
from tests.support.scenes import (
    dealt,
    gather,
)

pytestmark = pytest.mark.needs("chromium")
_usernames = (f"somebody{number}" for number in count())


def sign_in(person, username):
    form = person.page.get_by_role("form", name="Sign in", exact=True)
    form.get_by_label("Username").fill(username)
    form.get_by_label("Password").fill(PASSWORD)
    click(form.get_by_role("button"))


def test_namesakes_keep_their_numbers_in_sight_and_piled_up_accents_stay_in_their_seat(visitors):
    party = dealt(visitors, names=["W" * 40, "W" * 40, "Z" + "\u0301" * 39])
    page = sit(visitors, party, 0).page
    name = page.locator("#seat-1 .name")
    expect(name.locator(".mark")).to_have_text("2")
    expect(name.locator(".mark")).to_be_in_viewport(ratio=0.9)
    assert page.locator("#seat-2 bdi").text_content() == "Z" + "\u0301" * 3


@pytest.mark.ci
def test_a_guest_host_who_signs_in_keeps_their_table(visitors):
    party, member = gather(visitors), visitors.api.register(next(_usernames))
    person = Person(visitors.arrive(f"/account?next={party.path}", party.people[0]))
    person.sees("Ask the server's staff for a sign-in code")

    sign_in(person, member.player["username"])
    person.press("Yes, bring the games of Otter")

    person.press("Start the game")
    person.sees("Hand 1")
    assert party.view(1)["seats"][0]["player_id"] == member.player["id"]


def test_a_guest_whose_games_cannot_come_along_chooses(visitors):
    visitors.expect_failed_request("409")
    guest, member = visitors.api.guest(), visitors.api.register(next(_usernames))
    gather(visitors, people=[guest, member])
    person = Person(visitors.arrive("/account", guest))
    sign_in(person, member.player["username"])
    person.press("Yes, bring the games")
    person.sees("have sat at one table")
    assert visitors.api_of(person.page).token == guest.token

    person.press("No, just sign in")

    person.sees("Play with friends")
    assert visitors.api_of(person.page).player == member.player


def test_a_guest_moves_to_another_device_by_its_qr_code_and_downloads_their_data(visitors):
    visitors.expect_failed_request("401")
    party = gather(visitors)
    first = Person(visitors.arrive("/account", party.people[0]))
    with first.page.expect_response("**/sign-in-codes") as made:
        first.press("Show a code")
    expect(first.page.get_by_alt_text("QR code")).to_be_visible()

    second = Person(visitors.arrive(made.value.json()["url"]))

    second.sees("Play with friends")
    second.page.goto("/account")
    with second.page.expect_download() as saved:
        second.press("Download my data")
    assert [game["id"] for game in json.loads(saved.value.path().read_text())["games"]] == [party.id]
    late = Person(visitors.arrive(made.value.json()["url"]))
    late.sees("wrong, used or too old")
    assert "code" not in late.page.url


@pytest.mark.parametrize("a_guest_is_here", [True, False])
def test_a_link_with_a_players_own_code_replaces_nobody_by_itself(visitors, a_guest_is_here):
    here = visitors.api.guest() if a_guest_is_here else visitors.api.register(next(_usernames))
    made = visitors.api.register(next(_usernames)).post("/me/sign-in-codes").ok
    person = Person(visitors.arrive(made["url"], here))
    expect(person.page.get_by_role("heading", level=1)).to_contain_text("?")
    assert visitors.api_of(person.page).token == here.token


@pytest.mark.parametrize(("form", "route"), [("Keep your games", "**/me"), ("Register", "**/players")])
def test_making_an_account_can_be_tried_again_when_its_answer_was_lost(visitors, form, route):
    visitors.expect_failed_request("ERR_FAILED|409")
    person = Person(visitors.arrive("/account?next=/rules", visitors.api.guest() if form != "Register" else None))
    fields, username = person.page.get_by_role("form", name=form), next(_usernames)
    fields.get_by_label("Username").fill(username)
    fields.get_by_label("Password").fill(PASSWORD)
    person.page.route(route, lambda call: (call.fetch(), call.abort()), times=1)
    click(fields.get_by_role("button"))
    person.sees("could not be reached")

    click(fields.get_by_role("button"))

    person.page.wait_for_url(f"{visitors.url}/rules")
    assert visitors.api_of(person.page).player["username"] == username


def test_a_seated_player_takes_over_from_a_host_who_has_gone(visitors, sql):
    party = gather(visitors)
    sql("UPDATE games_game SET host_seen_at = 1, stamp = 1 WHERE id = ?", [party.id.replace("-", "")])
    person = sit(visitors, party, 1)
    person.press("Become the host")
    person.press("Start the game")
    person.sees("Hand 1")


def test_a_host_whose_plan_was_withdrawn_is_asked_to_choose_again(visitors, sql):
    visitors.expect_failed_request("403")
    host = sit(visitors, gather(visitors, setup={"plan": "fitness"}), 0)
    expect(host.button("Fitness")).to_be_visible()
    sql("UPDATE games_punishmentplan SET withdrawn = 1 WHERE slug = 'fitness'")
    try:
        host.press("Start the game")
        expect(host.page.locator(".action-bar").get_by_text("Choose others")).to_be_in_viewport()
        expect(host.button("Fitness")).to_have_count(0)
    finally:
        sql("UPDATE games_punishmentplan SET withdrawn = 0")
