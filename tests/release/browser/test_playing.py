import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOME_NETWORK_HOST
from tests.support.game_page import NAMES, Person, Typist, dealt, gather, sit
from tests.support.stack import wait_until

pytestmark = pytest.mark.needs("chromium")

TRAVELING_CARD = "2 of clubs"


@pytest.mark.parametrize(("traveling", "host_name"), [(False, HOME_NETWORK_HOST), (True, "127.0.0.1")])
def test_three_friends_play_from_the_link_to_a_settled_punishment_and_a_rematch(visitors, traveling, host_name):
    otter = Person(visitors.arrive(base_url=visitors.url.replace("127.0.0.1", host_name)))
    assert otter.page.evaluate("Boolean(crypto.subtle || navigator.clipboard)") == (host_name != HOME_NETWORK_HOST)
    link = open_a_table(otter, traveling)
    assert link.startswith(f"http://{host_name}:")
    friends = [otter, join(Person(visitors.arrive(link)), "Magpie"), join(Typist(visitors.arrive(link)), "Lynx")]
    _, magpie, lynx = friends
    otter.press("Start the game")

    pass_the_aces_to_the_host(friends, traveling)
    otter.fire()
    magpie.slam()
    otter.sees("slammed")
    lynx.slam()

    lynx.sees("You lose")
    lynx.choose("queen")
    lynx.choose("hearts")
    lynx.press("Name this card")
    outcome = punish(otter)
    for friend in friends:
        friend.sees(outcome)
        friend.sees("Checked: this is the deck that was sealed")
        expect(friend.page.get_by_role("figure", name="Turned").get_by_label("queen of hearts")).to_be_visible()

    first_game = otter.page.url
    otter.press("Rematch")
    otter.sees("Your table")
    for friend in (magpie, lynx):
        friend.press("Join the rematch")
        friend.sees("You have agreed")
    otter.press("Start the game")
    for friend in friends:
        friend.sees("Hand 1")
        assert friend.page.url == otter.page.url != first_game


def open_a_table(host, traveling):
    """Returns the link, as pasted from the clipboard."""
    host.fill("Your name", "Otter")
    host.press("Open a table")
    for label, choice in {"Time for a turn": "600 s", "Time to slam": "30 s", "Allowance for lag": "0 ms"}.items():
        with host.page.expect_response(lambda response: response.request.method == "PATCH") as saved:
            host.page.get_by_label(label).select_option(label=choice)
        saved.value.body()
    if traveling:
        with host.page.expect_response(lambda response: response.request.method == "PATCH"):
            host.page.get_by_label("Play with the traveling card").check()
    expect(host.page.get_by_alt_text("QR code")).to_be_visible()
    host.press("Copy link")
    host.sees("Copied")
    with host.page.context.new_page() as message:
        message.set_content("<input>")
        message.get_by_role("textbox").press("ControlOrMeta+v")
        return message.get_by_role("textbox").input_value()


def join(friend, name):
    friend.fill("Your name", name)
    friend.press("Join the table")
    friend.sees("a pinch and a twist")
    friend.press("I agree to these penalties")
    friend.sees("You have agreed")
    return friend


def pass_the_aces_to_the_host(friends, traveling):
    """The friends play together, so any deal ends within a few rounds. One reloads, and the first offer is refused."""
    host = friends[0]
    [first] = wait_until(lambda: [seat for seat, friend in enumerate(friends) if friend.text("Your turn").count()])
    for turn in range(40):
        seat = (first + turn) % 3
        giver, receiver = friends[seat], friends[(seat + 1) % 3]
        if turn == 1:
            held = giver.cards()
            giver.page.reload()
            giver.sees("Your turn")
            assert giver.cards() == held
        keep_last = sorted(giver.cards(), key=lambda card: (card.startswith("ace"), card != TRAVELING_CARD))
        card, second_choice, *_ = keep_last if giver is host else reversed(keep_last)
        giver.pass_card(card)
        if traveling:
            receiver.answer("Accept" if turn else "Refuse")
        if traveling and not turn:
            giver.sees("Pass a different card")
            giver.pass_card(card := second_choice)
        receiver.sees("Your turn")
        giver.sees(f"{NAMES[(seat + 1) % 3]} is choosing")
        assert card in receiver.cards()
        assert card not in giver.cards()
        held = host.cards()
        if turn and sum(card.startswith("ace") for card in held) == 4 and TRAVELING_CARD not in held:
            return
    raise AssertionError("the aces never came together")


def punish(winner):
    """Returns the words that everyone should end up seeing."""
    winner.press("Turn a card")
    expect(winner.page.get_by_role("figure", name="Turned").locator(".rank")).to_be_visible()
    if winner.text("The very first card").count():
        return "No penalties at all"
    winner.press("Turn them all")
    winner.sees("Lynx owes Otter")
    owed = sum(int(count.split()[-1]) for count in winner.page.locator(".count").all_inner_texts())
    winner.press("Mark as served")
    return re.compile(rf"^{owed} penalt(y|ies), served")


def test_a_name_typed_on_the_home_page_is_kept_against_bots_too(visitors):
    visitor = Person(visitors.arrive())

    visitor.fill("Your name", "Otter")
    visitor.press("Play against bots")

    expect(visitor.page.get_by_role("list", name="Seats")).to_contain_text("Otter")


def test_changing_the_terms_asks_everyone_again(visitors):
    party = gather(visitors)
    host, friend = sit(visitors, party, 0), sit(visitors, party, 1)
    friend.sees("You have agreed")
    host.press("Write your own")
    host.fill("For spades", "sing a verse")
    host.press("Use these penalties")

    friend.sees("The host changed the terms")
    friend.sees("sing a verse")
    expect(host.text("reading…")).to_have_count(2)
    visitors.expect_failed_request("409")
    host.press("Start the game")
    expect(host.page.get_by_role("alert").filter(has_text="agree")).to_be_visible()
    friend.press("I agree to these penalties")
    expect(host.text("reading…")).to_have_count(1)


def test_a_spectator_follows_the_game_and_sees_no_cards(visitors):
    party = dealt(visitors)
    view = party.view()
    spectator = Person(visitors.arrive(f"{party.path}?code={view['code']}"))
    spectator.sees("You are watching")
    party.step()
    spectator.sees(f"{NAMES[(view['hand']['turn'] + 1) % 3]} is choosing a card")
    expect(spectator.page.locator(".card:not(.back), #fire")).to_have_count(0)
