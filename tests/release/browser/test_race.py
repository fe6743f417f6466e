import hashlib
import json

import pytest
from playwright.sync_api import expect

from tests.support.game_page import NAMES, STOP_THE_CLOCK, Person, dealt, gather, play_to_a_set, posts_of, sit, wait
from tests.support.stack import wait_until

pytestmark = pytest.mark.needs("chromium")

COUNT_ALARMS = """() => {
    window.alarms = [];
    navigator.vibrate = () => alarms.push("buzz");
    OscillatorNode.prototype.start = () => alarms.push("sound");
    OscillatorNode.prototype.stop = () => {};
}"""
UNTIL_SOUND_IS_ALLOWED = "new AudioContext().resume()"
FIRST_FRAME = """() => {
    window.firstFrame = new Promise((resolve) => new MutationObserver((_, observer) => {
        const blaze = document.querySelector(".blaze");
        if (!blaze) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve({
            covers: blaze.offsetWidth === innerWidth && blaze.offsetHeight === innerHeight,
            opacity: getComputedStyle(blaze).opacity,
            ownAnimations: blaze.getAnimations().length,
            question: document.querySelector("dialog").open,
        }));
    }).observe(document.body, { childList: true, subtree: true }));
}"""


@pytest.fixture
def party(visitors):
    return dealt(visitors)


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


@pytest.mark.parametrize("spot", [(2, 2), (180, 250), (357, 677)])
def test_a_tap_anywhere_on_the_screen_is_the_slam_and_the_button_says_so(visitors, party, spot):
    caller, racer, _ = play_to_a_set(party)
    person = sit(visitors, party, racer, has_touch=True)
    party.do(caller, "fire").ok
    person.waits_for_fire()
    expect(person.fire_button).to_have_text("SLAM! Tap anywhere")

    with person.page.expect_response("**/slam"):
        person.page.touchscreen.tap(*spot)

    assert party.view()["hand"]["fire"]["slammed"] == [racer]


@pytest.mark.parametrize(("taps", "locked"), [(2, False), (3, True)])
def test_drumming_on_the_felt_locks_the_slam_as_mashing_the_button_does(visitors, party, taps, locked):
    caller, racer, _ = play_to_a_set(party)
    person = sit(visitors, party, racer)
    person.page.evaluate(STOP_THE_CLOCK)
    for _ in range(taps):
        wait(person, 200)
        person.page.mouse.click(180, 250)
    party.do(caller, "fire").ok
    person.waits_for_fire()

    person.page.mouse.click(180, 250)

    person.sees("Locked" if locked else "Waiting for the others")


def test_a_double_tap_on_start_does_not_press_the_fire_button_that_comes_under_it(visitors):
    host = sit(visitors, gather(visitors), 0)
    host.button("Start the game").click(trial=True)
    host.page.evaluate(STOP_THE_CLOCK)
    sent = posts_of(host)
    host.press("Start the game")
    host.sees("Hand 1")

    host.page.mouse.down()

    assert host.fire_button.evaluate("button => button.matches(':active')")
    expect(host.fire_button).to_have_text("FIRE!")
    assert len(sent) == 1


def test_the_f_key_calls_fire_however_soon_after_a_click(visitors, party):
    caller = sit(visitors, party, play_to_a_set(party)[0])
    caller.button("Sound").click(trial=True)
    caller.page.evaluate(STOP_THE_CLOCK)
    caller.press("Sound")

    caller.page.keyboard.press("f")

    caller.sees("You called Fire!")


def test_hasty_taps_on_ones_own_cards_in_ones_turn_lock_nothing(visitors, party):
    person = sit(visitors, party, party.view()["hand"]["turn"])
    person.page.evaluate(STOP_THE_CLOCK)
    for _ in range(3):
        wait(person, 200)
        person.hand.first.dispatch_event("pointerdown")
    expect(person.fire_button).to_have_text("FIRE!")


def test_a_slam_is_sent_until_a_restarted_server_answers_it(visitors, server):
    visitors.expect_failed_request("net::ERR_")
    party = dealt(visitors, reaction_seconds=2)
    caller, quick, slow = play_to_a_set(party)
    person = sit(visitors, party, quick)
    party.do(caller, "fire").ok
    person.waits_for_fire()
    server.stop("web")
    try:
        person.fire()
        person.page.evaluate(STOP_THE_CLOCK)
        person.page.evaluate("() => { const now = Date.now(); Date.now = () => now + 120_000; time += 120_000 }")
        for _ in range(3):
            person.page.wait_for_event("requestfailed", lambda request: request.url.endswith("/slam"))
    finally:
        server.web()

    wait_until(lambda: person.page.title() and party.view()["hand"]["fire"]["slammed"] == [quick], "the slam")
    party.slam(slow, reaction_ms=1990).ok
    [result] = wait_until(lambda: party.view()["results"], "the verdict")
    assert (result["loser"], result["reason"]) == (slow, "last")


def test_fire_is_whole_in_its_first_frame_and_closes_an_open_question(visitors, party):
    caller, racer, _ = play_to_a_set(party)
    person = sit(visitors, party, racer)
    person.press("Leave")
    person.page.evaluate(FIRST_FRAME)

    party.do(caller, "fire").ok

    whole = {"covers": True, "opacity": "1", "ownAnimations": 0, "question": False}
    assert person.page.evaluate("firstFrame") == whole
    person.slam()
    person.sees("Waiting for the others")
    assert not party.view(racer)["seats"][racer]["left"]


def test_a_turn_chimes_and_buzzes_and_an_iphone_is_told_to_ignore_its_silent_switch(visitors, party):
    person = sit(visitors, party, (party.view()["hand"]["turn"] + 1) % 3)
    person.page.evaluate(COUNT_ALARMS)
    person.page.evaluate("navigator.audioSession = { type: 'auto' }")
    person.text("Hand 1").click()
    person.page.evaluate(UNTIL_SOUND_IS_ALLOWED)

    party.step()

    person.sees("Your turn")
    assert person.page.evaluate("[alarms, navigator.audioSession.type]") == [["buzz", "sound", "sound"], "playback"]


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
    lanes = person.page.get_by_role("list", name="Times").get_by_role("listitem")
    in_order = sorted(result["reactions"], key=lambda each: (each["seat"] == result["loser"], each["ms"]))
    expect(lanes).to_have_text([f"{NAMES[each['seat']]}{each['ms']} ms" for each in in_order])
    wait(person, 6001)
    for viewer in (person, onlooker):
        expect(viewer.text("Counted")).to_be_hidden()
        viewer.text("How was this decided?").focus()
        viewer.page.keyboard.press("Enter")
        for reaction in result["reactions"]:
            row = viewer.page.get_by_role("row", name=NAMES[reaction["seat"]])
            expect(row.get_by_role("cell")).to_have_text([f"{reaction['ms']} ms", f"{reaction['elapsed_ms']} ms"])


def test_fire_sounds_and_buzzes_except_for_someone_who_muted_it(visitors, party):
    caller, *others = play_to_a_set(party)
    loud, muted = (sit(visitors, party, seat) for seat in others)
    muted.press("Sound")
    muted.page.reload()
    expect(muted.button("Sound")).to_have_attribute("aria-pressed", "false")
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
    person.text("How was this decided?").click()
    person.sees("Checked: the deck matches its fingerprint")
    for fraud in frauds:
        update = json.dumps({"events": [], "game": view | {"punishment": honest | fraud}})
        person.page.route("**/stream", lambda route, _, update=update: route.fulfill(body=f"data: {update}\n\n"))
        person.page.reload()
        person.sees("This is not the deck that was sealed")
    person.page.unroute_all(behavior="ignoreErrors")
