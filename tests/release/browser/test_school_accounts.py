"""Signing in at a real OpenID Connect provider, which a superuser has set up in the admin."""

import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from oidc.proving import MOST_AT_ONCE
from tests.support.api import PASSWORD, Api, over_http
from tests.support.browser import BLOCK_COOKIES, Visitors
from tests.support.game_page import Person
from tests.support.members import cards_for
from tests.support.providers import CLIENT_ID, SECRET
from tests.support.scenes import gather
from tests.support.stack import PROJECT, Stack, accepts, wait_until

pytestmark = pytest.mark.needs("chromium", "node")


@pytest.fixture(scope="module")
def server(chromium):
    """Its own, as every other page would show the provider's button."""
    with Stack(VATRA_PROXIES="1", DJANGO_SUPERUSER_PASSWORD=PASSWORD) as stack:
        stack.web(sandbox=True)
        stack.manage("createsuperuser", "--noinput", "--username", "owner", check=True)
        superuser = Visitors(chromium, stack.url())
        set_up_the_provider(superuser.arrive("/admin/oidc/provider/add/", real_clock=True), stack)
        superuser.leave()
        yield stack


def set_up_the_provider(page, stack):
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    port, registered = stack.port("provider"), page.locator(".redirect-address").inner_text()
    stack.start(
        "provider", ["node", PROJECT / "tests/support/oidc_provider.js", port, registered], lambda: accepts(port)
    )
    page.get_by_label("Name:").fill("School")
    page.get_by_label("Issuer").fill(f"{stack.url('provider')}/.well-known/openid-configuration")
    page.get_by_label("Client ID").fill(CLIENT_ID)
    page.get_by_label("Allowed domains").fill("@School.example")
    page.get_by_label("These accounts are members").check()
    for secret, outcome in (("a wrong one", "does not accept that client ID"), (SECRET, "was added successfully")):
        page.get_by_label("Client secret").fill(secret)
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_text(outcome)).to_be_visible()


def set_out(person):
    person.click(person.page.get_by_role("link", name="Sign in with School"))
    person.sees("School address")


def log_in(person, name, domain="school.example"):
    person.fill("School address", f"{name}@{domain}")
    person.page.get_by_role("button", name="Log in").click()


def is_home(person, name):
    """The account page says the same for a moment, on the way there."""
    expect(person.page.locator(".hero")).to_contain_text(f"You play as {name}.")


def arrive_as_a_newcomer(person, name):
    set_out(person)
    log_in(person, name)
    person.sees(f"At School, you are {name}.")
    person.press("Yes, make my account")


def test_a_child_follows_an_invitation_signs_in_and_comes_back_to_it(visitors, server):
    visitors.expect_failed_request("404.*/oidc/sign-in-codes")
    party = gather(visitors, ["Otter"])
    child = Person(visitors.arrive(party.view()["join_url"]))

    set_out(child)
    log_in(child, "Heron")
    child.sees("Are you new to Vatra?")
    child.page.reload()
    child.fill("Name at the table", "Grey Heron")
    child.press("Yes, make my account")
    child.press("Join as Grey Heron")

    expect(child.page).to_have_url(re.compile(party.path))
    me = visitors.api_of(child.page).get("/me").ok
    assert (me["member"], me["private"]) == (True, True)
    assert not re.search("heron|secret", server.log("web"), re.IGNORECASE)


def test_the_next_child_at_a_tablet_is_asked_who_they_are(visitors):
    visitors.expect_failed_request("404.*/oidc/sign-in-codes")
    tablet, ids = Person(visitors.arrive("/account")), []

    for name in ("Lynx", "Stoat", "Lynx"):
        if len(ids) < 2:
            arrive_as_a_newcomer(tablet, name)
        else:
            set_out(tablet)
            log_in(tablet, name)
        is_home(tablet, name)
        ids.append(visitors.api_of(tablet.page).player["id"])
        with tablet.page.expect_event("load"):
            tablet.press("Not you?")
        tablet.page.goto("/account")

    assert ids[0] == ids[2] != ids[1]


def test_a_guest_keeps_their_table(visitors):
    visitors.expect_failed_request("404.*/oidc/sign-in-codes")
    party = gather(visitors, ["Wren"])
    guest = Person(visitors.arrive("/account", party.people[0]))

    arrive_as_a_newcomer(guest, "Jenny")
    guest.press("Yes, bring the games of Wren")

    is_home(guest, "Jenny")
    assert visitors.api_of(guest.page).get(party.path).ok["you"]["seat"] == 0


def test_a_member_with_a_card_links_signs_in_elsewhere_and_unlinks(visitors, server):
    member = Person(visitors.arrive(f"/account#code={cards_for(['Little Owl'], server)['Little Owl']}"))
    is_home(member, "Little Owl")
    member.page.goto("/account")

    member.press("Link School")
    log_in(member, "Owl")
    member.sees("From now on, that account signs in here as Little Owl.")
    member.press("Link them")
    member.sees("Linked: School")

    at_home = Person(visitors.arrive("/account?next=https://elsewhere.example/"))
    set_out(at_home)
    log_in(at_home, "Owl")
    is_home(at_home, "Little Owl")
    member.press("Unlink")
    member.confirm()
    expect(member.button("Link School")).to_be_visible()


def test_a_member_who_begins_at_the_provider_is_led_from_their_card_to_the_link(visitors, server):
    member = Person(visitors.arrive("/account"))
    visitors.expect_failed_request("404.*/oidc/sign-in-codes")
    set_out(member)
    log_in(member, "Wren")
    member.press("I have a card or a password")

    member.fill("Sign-in code", cards_for(["Wren"], server)["Wren"])
    with member.page.expect_event("load"):  # Chromium may never close a page that is between two documents
        member.press("Use the code")

    expect(member.button("Link School")).to_be_visible()


def test_a_link_that_someone_sends_ties_nothing_together(visitors):
    sender, child = visitors.api.register("sender"), visitors.api.register("child")
    (provider,) = sender.get("/server").ok["sign_in_providers"]
    senders_attempt = sender.post("/oidc/attempts", {"provider": provider["id"]}).ok
    browser = Person(visitors.arrive("/account", child))
    browser.press("Link School")  # so that it has an attempt of its own
    browser.sees("School address")

    browser.page.goto(senders_attempt["url"])
    log_in(browser, "Hare")

    browser.sees("This sign-in is over, or was begun in another browser.")
    assert "code" not in browser.page.url
    assert [each.get("/me/sign-in-methods").ok["linked_accounts"] for each in (sender, child)] == [[], []]


def test_cancelling_another_domain_and_erasing_are_said_in_plain_words(visitors):
    visitors.expect_failed_request("40[34].*/oidc/")
    child = Person(visitors.arrive("/account"))

    set_out(child)
    child.page.get_by_role("button", name="Give up").click()
    child.sees("The sign-in was cancelled")
    child.press("Try again")
    log_in(child, "Newt", "home.example")
    child.sees("That account is not one of this club's.")
    child.press("Try again")
    log_in(child, "Newt")
    child.press("Yes, make my account")
    is_home(child, "Newt")

    newt = visitors.api_of(child.page)
    child.page.goto("/account")
    child.click(child.page.locator("summary", has_text="Erase account"))
    assert child.page.locator("[type=password]").count() == 0
    child.press("Confirm with School")
    log_in(child, "Newt")
    child.press("Erase for good")
    expect(child.page.locator(".hero")).to_be_visible()
    assert newt.get("/me").status == 401


def test_a_browser_that_blocks_cookies_is_told_before_it_sets_out(visitors):
    child = Person(visitors.arrive("/account", script=BLOCK_COOKIES))

    child.click(child.page.get_by_role("link", name="Sign in with School"))

    child.sees("This browser blocks cookies")


@contextmanager
def crowd_at_a_frozen_provider(server):
    """Gives the requests, once as many wait as may, and ten more have been turned away."""
    phones, crowd = Api(over_http(server.url())), MOST_AT_ONCE + 10
    (provider,) = phones.get("/server").ok["sign_in_providers"]
    attempt = phones.post("/oidc/attempts", {"provider": provider["id"]}).ok
    answer = {"attempt": attempt["attempt"], "state": attempt["state"], "code": "any", "iss": server.url("provider")}
    server.send_signal("provider", signal.SIGSTOP)
    try:
        with ThreadPoolExecutor(crowd) as threads:
            requests = [threads.submit(phones.post, "/oidc/proofs", answer) for _ in range(crowd)]
            wait_until(lambda: sum(each.done() for each in requests) >= 10, "the last ten to be turned away")
            yield requests
    finally:
        server.send_signal("provider", signal.SIGCONT)


def test_a_frozen_provider_holds_up_no_other_sign_in_and_no_table(visitors, server):
    with crowd_at_a_frozen_provider(server) as requests:
        gather(visitors, ["Otter", "Pike", "Vole"])
        assert sum(not each.done() for each in requests) == MOST_AT_ONCE

    assert sorted(each.result().status for each in requests) == [502] * MOST_AT_ONCE + [503] * 10


def test_a_server_that_stops_tells_those_who_wait_to_try_again(server):
    with crowd_at_a_frozen_provider(server) as requests:
        server.stop("web", signal.SIGTERM)
    server.web(sandbox=True)

    assert {each.result().refusal for each in requests} == {"unavailable"}
