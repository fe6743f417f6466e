"""The scenes after a race, on a player's page and on the big screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.game_page import NAMES, STOP_THE_CLOCK, Person, dealt, gather, posts_of, sit, wait
from tests.support.tour import rush

pytestmark = pytest.mark.needs("chromium")

DESKTOP = {"width": 1920, "height": 1080}
WATCH_FOR_CARDS = """() => {
    window.cardsSeen = [];
    const look = () => cardsSeen.push(...[...document.querySelectorAll(".card:not(.back)")]
        .map((card) => card.ariaLabel));
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
}"""


def about_to_draw(visitors):
    party = gather(visitors).start()
    return party, party.play_until("revealing")["punishment"]["winner"]


def owed(visitors):
    while (view := (party := gather(visitors).start()).play_until("finished"))["punishment"]["status"] != "owed":
        pass
    return party, view["punishment"]["winner"]


def test_each_card_shows_its_penalty_as_it_turns_even_when_all_are_turned_at_once(visitors):
    party, winner = about_to_draw(visitors)
    person = sit(visitors, party, (winner + 1) % 3)
    person.page.evaluate(STOP_THE_CLOCK)

    view = party.do(winner, "punishment/reveal", {"all": True}).ok

    penalties = dict(zip("SHDC", view["terms"]["penalties"].values(), strict=True))
    *drawn, named = view["punishment"]["revealed"]
    for number, card in enumerate([*drawn, named]):
        expect(person.page.locator(".turned .rank")).to_have_text(card[:-1])
        expect(person.page.locator(".callout")).to_have_text("There it is!" if card == named else penalties[card[-1]])
        counts = person.page.locator(".count").all_inner_texts()
        assert sum(int(count.split()[-1]) for count in counts) == min(number + 1, len(drawn))
        wait(person, 2001)
        person.page.evaluate("dispatchEvent(new Event('resize'))")  # which redraws, sooner than the next tick
    person.sees(f"{NAMES[winner]} wins!")


def test_a_loser_whose_time_is_short_is_asked_for_a_card_at_once(visitors):
    party = dealt(visitors, turn_seconds=9)
    winner, other, loser = rush(party)
    person = sit(visitors, party, loser)
    person.page.evaluate(STOP_THE_CLOCK)
    party.do(winner, "fire").ok
    party.slam(other, reaction_ms=0).ok
    party.slam(loser).ok
    person.sees("Name a card.")


def test_tapping_on_after_the_last_card_settles_nothing_and_starts_nothing(visitors):
    party, winner = about_to_draw(visitors)
    person = sit(visitors, party, winner, has_touch=True)
    box = person.button("Turn a card").bounding_box()
    sent, taps_too_many = posts_of(person), 0

    for _ in range(600):
        person.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        person.page.wait_for_timeout(120)
        if (taps_too_many := taps_too_many + person.text("You win!").count()) == 12:
            break

    assert taps_too_many == 12
    assert {request.url.rpartition("/")[2] for request in sent} == {"reveal"}
    expect(person.page.get_by_role("dialog")).to_have_count(0)
    assert person.page.url.endswith(party.path)


def test_a_control_that_turns_up_under_a_tapping_finger_waits_for_it_to_rest(visitors):
    party = gather(visitors, ("Otter", "Magpie", "Lynx", "Heron"))
    host = sit(visitors, party, 0)
    first = host.button("Remove Magpie")
    expect(first).not_to_have_attribute("data-resting", "")
    # At the top edge, the browser would hold the next row in place instead.
    first.evaluate("button => button.scrollIntoView({ block: 'center' })")
    first.hover()
    host.page.evaluate(STOP_THE_CLOCK)
    sent = []
    host.page.on("request", lambda request: request.method == "DELETE" and sent.append(request))

    def tap():
        host.page.mouse.down()
        host.page.mouse.up()

    tap()
    host.sees("Seats: 3 of")
    for _ in range(4):
        wait(host, 500)
        host.page.wait_for_timeout(100)  # for the page to look at its clock
        tap()
    assert len(sent) == 1

    wait(host, 701)
    expect(host.button("Remove Lynx")).not_to_have_attribute("data-resting", "")
    tap()
    host.sees("Seats: 2 of")


def test_settling_asks_first_and_can_be_called_off(visitors):
    party, winner = owed(visitors)
    person = sit(visitors, party, winner)

    person.press("Forgive")
    expect(person.button("Cancel")).to_be_focused()
    person.press("Cancel")
    assert party.view()["punishment"]["status"] == "owed"

    person.press("Mark as served")
    person.confirm()
    person.sees(re.compile(r"penalt\w+, served"))


def test_the_big_screen_does_not_mind_that_its_browsers_session_has_ended(visitors):
    party, stale = gather(visitors), visitors.api.guest()
    stale.delete("/tokens/current").ok
    screen = visitors.arrive(f"{party.path}/screen?code={party.view()['code']}", stale, viewport=DESKTOP)
    expect(screen.get_by_alt_text("QR code")).to_be_visible()


def test_the_big_screen_gathers_a_room_shows_no_hidden_card_and_follows_the_rematch(visitors):
    party = gather(visitors, NAMES[:2])
    host = sit(visitors, party, 0, viewport=DESKTOP)
    with host.page.context.expect_page() as opened:
        host.text("Show on a big screen").click()
    screen = Person(opened.value)
    expect(screen.page.get_by_alt_text("QR code")).to_be_in_viewport(ratio=1)
    screen.sees(party.view()["code"])
    party.people.append(latecomer := visitors.api.guest("Lynx"))
    latecomer.post("/games/join", {"code": party.view()["code"]}).ok
    screen.sees("Waiting for Lynx to agree.")
    party.do(2, "agree", {"revision": 1}).ok

    screen.page.goto(f"{party.path}/screen")  # without the code it is the host's own stream, with the host's cards
    screen.sees("Everyone is ready.")
    screen.page.evaluate(WATCH_FOR_CARDS)
    party.start()
    screen.sees("Hand 1")
    caller, *_ = rush(party)
    for _ in range(3):
        turn = party.view()["hand"]["turn"]
        party.do(turn, "pass", {"card": party.view(turn)["you"]["cards"][-1]}).ok
    screen.sees(f"{NAMES[(turn + 1) % 3]} is choosing")
    assert screen.page.evaluate("cardsSeen") == []

    party.play_until("reacting")
    screen.sees("has four of a kind")
    party.play_until("finished")
    screen.sees("slammed last")
    rematch = party.do(caller, "rematch").ok
    expect(screen.text("wins!")).to_be_visible(timeout=40_000)
    screen.sees(rematch["code"])
    assert f"/games/{rematch['id']}/screen" in screen.page.url
