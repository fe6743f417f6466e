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
    otter.calls_fire()
    magpie.slam()
    expect(otter.page.locator(".racers .down")).to_have_count(1)
    lynx.slam()

    lynx.sees("Otter called Fire!")
    lynx.sees("You slammed last, by")
    lynx.press("On to the punishment")
    lynx.sees("You lose")
    lynx.choose("queen")
    lynx.choose("hearts")
    lynx.press("Name this card")
    outcome = punish(otter)
    for friend in friends:
        friend.sees(outcome)
        friend.text("How was this decided?").click()
        friend.sees("Checked: this is the deck that was sealed")
        expect(friend.page.locator(".turned-cards .card").last).to_have_accessible_name("queen of hearts")

    first_game = otter.page.url
    otter.press("Rematch")
    otter.sees("Your table")
    for friend in (magpie, lynx):
        friend.sees("Already in: Otter")
        expect(friend.button("Rematch")).to_be_in_viewport(ratio=1)
        friend.press("Rematch")
        friend.sees("You have agreed")
    otter.press("Start the game")
    for friend in friends:
        friend.sees("Hand 1")
        assert friend.page.url == otter.page.url != first_game


def open_a_table(host, traveling):
    """Returns the link, as pasted from the clipboard."""
    host.fill("Your name", "Otter")
    host.press("Open a table")
    host.text("More options").click()
    for label, choice in {"Time for a turn": "600 s", "Time to slam": "30 s", "Slack for slow": "0 ms"}.items():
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
    expect(friend.button("I agree")).to_be_visible()
    friend.sees("Pull a funny face")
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
    if winner.text(re.compile("There it is|The very first card")).count():
        return "No penalties at all"
    winner.press("Turn them all")
    winner.sees("You win!")
    winner.sees("Lynx owes")
    owed = sum(int(count.split()[-1]) for count in winner.page.locator(".count").all_inner_texts())
    winner.press("Mark as served")
    winner.confirm()
    return re.compile(rf"^Lynx: {owed} penalt(y|ies), served")


def test_changing_the_terms_asks_everyone_again(visitors):
    party = gather(visitors)
    host, friend = sit(visitors, party, 0), sit(visitors, party, 1)
    friend.sees("You have agreed")
    host.press("Write your own")
    host.fill("For spades", "sing a verse")
    host.press("Use these penalties")

    friend.sees("The host changed the terms")
    changes = friend.page.locator(".changes").get_by_role("listitem")
    expect(changes).to_have_text([re.compile("animal.* → sing a verse")])
    party.people[0].patch(party.path, {"options": {"turn_seconds": 5}}).ok
    friend.page.reload()
    expect(changes).to_have_text([re.compile("sing a verse"), "Time for a turn 600 s → 5 s"])
    expect(host.text("reading…")).to_have_count(2)
    host.sees("Waiting for Magpie and Lynx to agree.")
    expect(host.button("Start the game")).to_be_disabled()
    friend.press("I agree to these penalties")
    host.sees("Waiting for Lynx to agree.")
    party.do(2, "agree", {"revision": 3}).ok
    expect(host.text("Waiting for")).to_have_count(0)
    expect(host.button("Start the game")).to_be_enabled()


def test_a_spectator_follows_the_game_and_sees_no_cards(visitors):
    party = dealt(visitors)
    view = party.view()
    spectator = Person(visitors.arrive(f"{party.path}?code={view['code']}"))
    spectator.sees("You are watching")
    party.step()
    spectator.sees(f"{NAMES[(view['hand']['turn'] + 1) % 3]} is choosing a card")
    expect(spectator.page.locator(".card:not(.back), #fire")).to_have_count(0)


def test_a_refusal_is_marked_on_whoever_refused_and_worded_by_the_page(visitors):
    visitors.expect_failed_request("409")
    party = dealt(visitors, traveling_card=True)
    turn = party.view()["hand"]["turn"]
    giver = sit(visitors, party, turn)
    giver.sees("one extra card that fits no set")
    card = giver.cards()[0]
    giver.pass_card(card)
    giver.sees("is deciding")

    party.do((turn + 1) % 3, "refuse").ok

    expect(giver.page.locator(".seat").filter(has_text="refused")).to_contain_text([NAMES[(turn + 1) % 3]])
    giver.page.keyboard.press("1")
    giver.sees(f"The {card} was just refused.")


def test_the_card_that_came_stands_out_until_one_is_passed(visitors):
    party = dealt(visitors)
    person = sit(visitors, party, (party.view()["hand"]["turn"] + 1) % 3)
    before = person.cards()

    party.step()

    person.sees("Your turn")
    [card] = set(person.cards()) - set(before)
    expect(person.page.locator(".received")).to_have_accessible_name(f"Pass the {card} (new)")
    person.pass_card(before[0])
    expect(person.page.locator(".received")).to_have_count(0)


def test_a_banned_player_is_offered_no_seat_anywhere(visitors):
    party = gather(visitors, ("Strict host", *NAMES[1:]), setup={"visibility": "public"})
    host, banned = sit(visitors, party, 0), sit(visitors, party, 1)
    stranger = Person(visitors.arrive(party.path))

    host.press("Ban Magpie")
    host.confirm()

    banned.sees("banned you")
    stranger.sees("Seats: 2 of")
    expect(stranger.text("Take a seat")).to_be_visible()
    expect(banned.text("Take a seat")).to_have_count(0)
    banned.page.goto(party.view()["join_url"])
    banned.sees("No seat for you here")
    banned.page.goto("/")
    expect(banned.page.get_by_role("listitem").filter(has_text="Strict host").get_by_role("link")).to_have_text("Watch")
