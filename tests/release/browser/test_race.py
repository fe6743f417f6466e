import hashlib
import json

import pytest
from playwright.sync_api import expect

from tests.support.game_page import NAMES, Person, dealt, gather, play_to_a_set, sit

pytestmark = pytest.mark.needs("chromium")

# The page's clock stands still until the test moves it, so a lock lasts as long as the test needs.
STOP_THE_CLOCK = """() => {
    window.time = performance.now();
    performance.now = () => time;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => time });
}"""
COUNT_ALARMS = """() => {
    window.alarms = [];
    navigator.vibrate = () => alarms.push("buzz");
    OscillatorNode.prototype.start = () => alarms.push("sound");
    OscillatorNode.prototype.stop = () => {};
}"""


@pytest.fixture
def party(visitors):
    return dealt(visitors)


def wait(person, ms):
    person.page.evaluate("ms => { time += ms }", ms)


def posts_of(person):
    sent = []
    person.page.on("request", lambda request: request.method == "POST" and sent.append(request))
    return sent


def test_the_fire_button_is_the_same_with_a_set_and_without(visitors, party):
    holder = play_to_a_set(party)[0]
    without = dealt(visitors)
    buttons = [sit(visitors, party, holder).fire_button, sit(visitors, without, 0).fire_button]
    assert len({button.evaluate("button => button.outerHTML") for button in buttons}) == 1
    looks = """button => [null, "::before", "::after"].flatMap((part) => {
        const style = getComputedStyle(button, part);
        return [...style].sort().map((name) => `${name}: ${style.getPropertyValue(name)}`);
    })"""
    assert buttons[0].evaluate(looks) == buttons[1].evaluate(looks)
    assert buttons[0].bounding_box() == pytest.approx(buttons[1].bounding_box(), abs=0.5)


def test_an_early_press_is_refused_in_words_and_locks_the_button_for_a_moment(visitors, party):
    visitors.expect_failed_request("409")
    person = sit(visitors, party, 0)
    person.page.evaluate(STOP_THE_CLOCK)
    person.fire()
    person.sees("You need four of a kind")
    expect(person.fire_button).to_contain_text("Locked")
    wait(person, 1001)
    expect(person.fire_button).to_have_text("FIRE!")


def test_someone_who_mashes_the_button_is_locked_out_when_fire_comes(visitors, party):
    visitors.expect_failed_request("409")
    masher = sit(visitors, party, 0)
    masher.page.evaluate(STOP_THE_CLOCK)
    sent = posts_of(masher)
    for _ in range(4):
        wait(masher, 600)
        masher.fire_button.click()
    masher.sees("You need four of a kind")
    call_fire_against(party, 0)
    masher.waits_for_fire()
    wait(masher, 600)
    masher.fire_button.click()
    expect(masher.fire_button).to_contain_text("Locked")

    wait(masher, 401)
    masher.fire()
    masher.sees("Waiting for the others")
    assert [request.url.rpartition("/")[2] for request in sent] == ["fire", "slam"]
    assert sent[1].post_data_json["reaction_ms"] == 1001


def call_fire_against(party, seat):
    """Brings the aces to the next seat, which calls Fire."""
    caller = (seat + 1) % 3
    while "fire" not in party.view(caller)["you"]["actions"]:
        turn = party.view()["hand"]["turn"]
        cards = party.view(turn)["you"]["cards"]  # sorted, aces first
        party.do(turn, "pass", {"card": cards[-1 if turn == caller else 0]}).ok
    party.do(caller, "fire").ok


def test_a_screen_readers_click_slams_soon_after_a_press_with_a_pointer(visitors, party):
    visitors.expect_failed_request("409")
    person = sit(visitors, party, 0)
    person.page.evaluate(STOP_THE_CLOCK)
    person.fire()
    person.sees("You need four of a kind")
    wait(person, 1001)
    call_fire_against(party, 0)
    person.waits_for_fire()
    expect(person.page.locator("[aria-live=assertive]")).to_have_text("Fire! Slam now!")
    expect(person.fire_button).to_be_focused()
    person.fire_button.dispatch_event("click")
    person.sees("Waiting for the others")


def test_the_reaction_runs_from_the_frame_that_showed_fire_and_everyone_sees_all_the_times(visitors, party):
    caller, quick, slow = play_to_a_set(party)
    person, onlooker = sit(visitors, party, quick), sit(visitors, party, caller)
    person.page.evaluate(STOP_THE_CLOCK)
    person.page.evaluate("() => { window.due = []; requestAnimationFrame = (draw) => due.push(draw) }")
    sent = posts_of(person)
    party.do(caller, "fire").ok
    expect(person.blaze).to_be_visible()
    wait(person, 5000)  # a slow phone has the news, and has yet to paint it
    person.page.evaluate("due.forEach((draw) => draw(time))")
    wait(person, 234)
    person.page.keyboard.press("Space")
    person.sees("Waiting for the others")
    assert sent[0].post_data_json["reaction_ms"] == 234

    [result] = party.slam(slow).ok["results"]
    assert len(result["reactions"]) == 2
    for viewer in (person, onlooker):
        for reaction in result["reactions"]:
            row = viewer.page.get_by_role("row", name=NAMES[reaction["seat"]])
            expect(row.get_by_role("cell")).to_have_text([f"{reaction['ms']} ms", f"{reaction['elapsed_ms']} ms"])


def test_fire_sounds_and_buzzes_except_for_someone_who_muted_it(visitors, party):
    caller, *others = play_to_a_set(party)
    loud, muted = (sit(visitors, party, seat) for seat in others)
    muted.press("Mute")
    muted.page.reload()
    muted.sees("Unmute")
    for person in (loud, muted):
        person.page.evaluate(COUNT_ALARMS)
        person.text("Hand 1").click()
    party.do(caller, "fire").ok
    for person, alarms in ((loud, ["buzz", "sound"]), (muted, [])):
        person.waits_for_fire()
        assert person.page.evaluate("alarms") == alarms


def test_the_pages_sha256_equals_pythons_on_both_sides_of_each_padding_boundary(visitors):
    texts = ["x" * length for length in range(200)] + ["ватра 🔥" * count for count in range(1, 12)]
    digest = "async (texts) => texts.map((await import('/static/vatra/js/lib/sha256.js')).sha256)"
    assert visitors.arrive().evaluate(digest, texts) == [hashlib.sha256(text.encode()).hexdigest() for text in texts]


def test_a_deck_that_is_not_the_sealed_one_is_reported(visitors):
    party = gather(visitors).start()
    view = party.play_until("finished")
    honest = view["punishment"]
    deck, salt = honest["deck"], honest["salt"]
    swapped, stacked = [*deck[:-2], deck[-1], deck[-2]], [deck[0]] * 52
    frauds = [
        {"deck": swapped, "revealed": swapped[:1]},
        {"revealed": deck[1:2]},
        {
            "deck": stacked,
            "revealed": stacked[:1],
            "commitment": hashlib.sha256(f"{salt}:{','.join(stacked)}".encode()).hexdigest(),
        },
    ]
    person = Person(visitors.arrive(party.path, party.people[0]))
    person.sees("Checked: the deck matches its fingerprint")
    for fraud in frauds:
        update = json.dumps({"events": [], "game": view | {"punishment": honest | fraud}})
        person.page.route("**/stream", lambda route, _, update=update: route.fulfill(body=f"data: {update}\n\n"))
        person.page.reload()
        person.sees("This is not the deck that was sealed")
    person.page.unroute_all(behavior="ignoreErrors")
