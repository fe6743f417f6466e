"""Getting in and out, under each policy that staff can set."""

from itertools import count
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD
from tests.support.browser import HOME_NETWORK_HOST, click
from tests.support.tournaments import Night

pytestmark = pytest.mark.needs("chromium")
_usernames = (f"member{number}" for number in count())


@pytest.fixture
def member(visitors):
    return visitors.api.register(next(_usernames))


def submit(page, title, **fields):
    form = page.get_by_role("form", name=title, exact=True)
    for label, value in fields.items():
        form.get_by_label(label.replace("_", " ")).fill(value)
    click(form.get_by_role("button"))
    return form


def expect_signed_out(page):
    expect(page.get_by_role("link", name="Sign in or register")).to_be_visible()


@pytest.mark.ci
def test_a_visitor_registers_changes_name_and_password_and_signs_out(visitors):
    visitors.expect_failed_request("400")
    username, name = next(_usernames), "<b>Жар</b> نار"
    page = visitors.arrive("/account?next=/account")
    submit(page, "Register", username=username, password=PASSWORD)
    page.wait_for_url("/account")

    submit(page, "Your name", name=name)
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    form = submit(page, "Your password", current_password="a wrong guess", new_password="another password")
    expect(form.get_by_role("alert")).to_contain_text("not your present password")
    submit(page, "Your password", current_password=PASSWORD)
    expect(form.get_by_role("status")).to_contain_text("has been changed")
    expect(form.get_by_label("New password")).to_be_empty()
    with page.expect_response("**/tokens/current") as revoked:
        click(page.get_by_role("button", name="Sign out"))

    expect_signed_out(page)
    assert revoked.value.status == 204
    again = visitors.api.post("/tokens", {"username": username, "password": "another password"}).ok
    assert again["player"]["display_name"] == name


def test_a_guest_becomes_a_member_who_can_then_erase_the_account(visitors, member):
    visitors.expect_failed_request("409")
    guest, username = visitors.api.guest(), next(_usernames)
    page = visitors.arrive("/account", signed_in_as=guest)

    form = submit(page, "Keep your games", username=member.player["username"], password=PASSWORD)
    expect(form.get_by_role("alert")).to_contain_text("taken")
    submit(page, "Keep your games", username=username)
    expect(page.get_by_text(f"Signed in as {username}.")).to_be_visible()
    assert visitors.api.get(f"/players/{username}").ok["id"] == guest.player["id"]

    click(page.get_by_text("Erase account"))
    submit(page, "Erase account", password=PASSWORD)
    expect_signed_out(page)
    assert visitors.api.get(f"/players/{username}").refusal == "not_found"


def test_a_guest_is_shown_as_they_are_now_and_warned_before_signing_out(visitors):
    guest = visitors.api.guest("Before")
    guest.patch("/me", {"display_name": "After"}).ok
    page = visitors.arrive("/account", signed_in_as=guest)
    expect(page.get_by_role("heading", level=1)).to_have_text("After")

    click(page.get_by_text("Sign out", exact=True))
    expect(page.get_by_text("A guest cannot sign back in")).to_be_visible()
    click(page.get_by_role("button", name="Sign out for good"))

    expect_signed_out(page)
    assert guest.get("/me").refusal == "not_authenticated"


@pytest.mark.ci
def test_next_never_leads_off_the_site(visitors, server):
    elsewhere = f"{HOME_NETWORK_HOST}:{server.port('web')}/rules"  # this same server, as another origin
    page = visitors.arrive("/rules", signed_in_as=visitors.api.guest())

    for address in (f"http://{elsewhere}", f"//{elsewhere}", f"/\\{elsewhere}", "javascript:void(0)", "http://["):
        page.goto(f"/account?next={quote(address)}")
        expect(page.get_by_role("link", name="Your history")).to_be_visible()
        expect(page.get_by_role("link", name="Continue")).to_have_count(0)


@pytest.mark.parametrize("ended", ["revoked", "suspended"])
def test_a_session_that_the_server_refuses_can_still_sign_out(visitors, member, sql, ended):
    visitors.expect_failed_request("401|403")
    page = visitors.arrive("/account", signed_in_as=member)
    expect(page.get_by_text("Signed in as")).to_be_visible()
    if ended == "revoked":
        member.delete("/tokens/current").ok
    else:
        sql("UPDATE players_player SET suspended_at = datetime() WHERE username = ?", [member.player["username"]])
        page.reload()
        expect(page.get_by_role("heading", name="This account is suspended")).to_be_visible()

    click(page.get_by_role("button", name="Sign out"))

    expect_signed_out(page)


def test_a_closed_club_offers_only_signing_in_and_then_leads_back_to_the_invitation(visitors, member, policy):
    visitors.expect_failed_request("401.*/tokens")
    game = visitors.api.guest().post("/games").ok
    policy(registration=False, guests=False, login_required=True)
    page = visitors.arrive()
    expect(page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()
    expect(page.get_by_role("button")).to_have_text(["Join"])
    expect(page.get_by_text("Public games")).to_have_count(0)

    page.goto(game["join_url"])
    click(page.get_by_role("link", name="Sign in to join"))
    form = submit(page, "Sign in", username=member.player["username"], password="a wrong guess")
    expect(form.get_by_role("alert")).to_contain_text("Check the username")
    expect(page.get_by_role("form", name="Register")).to_have_count(0)
    submit(page, "Sign in", password=PASSWORD)
    click(page.get_by_role("button", name="Join as"))

    page.wait_for_url(f"/games/{game['id']}")
    assert member.get(f"/games/{game['id']}").ok["you"]["seat"] == 1


def test_with_guests_off_a_visitor_may_still_look_and_register(visitors, policy):
    policy(guests=False)
    page = visitors.arrive()

    expect_signed_out(page)
    expect(page.get_by_role("heading", name="Public games")).to_be_visible()
    expect(page.get_by_role("button")).to_have_text(["Join"])


def test_a_tournaments_link_lets_a_new_guest_past_a_required_login(visitors, policy, member):
    night = Night(member)
    policy(registration=False, login_required=True)
    page = visitors.arrive(night.view()["join_url"])

    page.get_by_label("Your name").fill("Ben")
    click(page.get_by_role("button", name="Continue"))
    click(page.get_by_role("button", name="Agree and join"))

    expect(page.get_by_role("heading", name="You are in")).to_be_visible()


def test_a_guest_gets_past_a_required_login_but_is_offered_no_account_if_registration_is_closed(visitors, policy):
    game = visitors.api.guest().post("/games").ok
    policy(registration=False, login_required=True)
    page = visitors.arrive(game["join_url"])
    page.get_by_label("Your name").fill("Ben")
    click(page.get_by_role("button", name="Join the table"))
    page.wait_for_url(f"/games/{game['id']}")

    click(page.get_by_role("link", name="Account"))

    expect(page.get_by_role("heading", name="Ben")).to_be_visible()
    expect(page.get_by_role("button", name="Create account")).to_have_count(0)
