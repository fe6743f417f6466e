"""A tournament's big screen, as the back of the room sees it."""

import json
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.game_page import Person
from tests.support.scenes import night_of, play_a_round
from tests.support.tour import LONG_NAMES
from tests.support.tournaments import show_up

pytestmark = pytest.mark.needs("chromium")

PROJECTORS = [{"width": 1280, "height": 720}, {"width": 1920, "height": 1080}]
PAGE_STAYS_MS = 8000
# What is outside its box or the screen, or smaller than a fortieth of the screen's height.
ILLEGIBLE = """() => {
    const outside = (thing, frame) => {
        const [own, around] = [thing, frame].map((each) => each.getBoundingClientRect());
        return Math.max(around.left - own.left, around.top - own.top, own.right - around.right,
            own.bottom - around.bottom) > 1;
    };
    const all = (selector) => [...document.querySelectorAll(selector)];
    return [
        ...all(".space > * > *").filter((each) => outside(each, each.closest(".space"))),
        ...all(".round-table :is(li, b, button)").filter((each) => outside(each, each.closest(".round-table"))),
        ...all(".space .name").filter((each) => parseFloat(getComputedStyle(each).fontSize) < innerHeight / 41),
        ...all("html").filter((each) => each.scrollHeight > innerHeight || each.scrollWidth > innerWidth),
    ].map((each) => each.textContent.slice(0, 30));
}"""


def screen_of_a_hall(visitors, tables, seats, seated=True, **options):
    """The organiser's, whose stream is a real table's, multiplied."""
    night, _ = night_of(visitors, 3)
    if seated:
        night.seat()
    view = night.view()
    names = [f"{number} {LONG_NAMES[number % len(LONG_NAMES)]}" for number in range(tables * seats)]
    people = [
        view["entrants"][0] | {"player_id": str(uuid.uuid4()), "display_name": name, "label": name} for name in names
    ]
    view |= {"entrants": people, "counts": view["counts"] | {"entrants": len(people), "agreed": len(people)}}
    if seated:
        (table,) = view["tables"]
        players = [table["players"][0] | person for person in people]
        view["tables"] = [
            table | {"number": index + 1, "game": str(uuid.uuid4()), "players": players[index::tables]}
            for index in range(tables)
        ]
    page = visitors.arrive("/rules", night.organiser, **options)
    page.route("**/stream?*", lambda call: call.fulfill(body=f"data: {json.dumps(view)}\n\n"))
    screen = Person(page)
    page.goto(f"{night.path}/screen")
    page.locator(".space .name").first.wait_for()
    screen.stop_clock()
    return screen, names


def names_on_every_page(screen):
    page, pager = screen.page, screen.page.locator(".pager")
    page.evaluate("document.fonts.ready.then(realFrame).then(realFrame)")
    pages = {}
    while (words := pager.inner_text()) not in pages:
        assert page.evaluate(ILLEGIBLE) == []
        pages[words] = page.locator(".space .name").all_text_contents()
        screen.wait(PAGE_STAYS_MS)
    return list(pages.values())


@pytest.mark.parametrize("projector", PROJECTORS, ids=["720", "1080"])
@pytest.mark.parametrize(
    ("tables", "seats", "turns"), [(1, 13, False), (11, 3, False), (11, 5, False), (38, 13, True), (167, 3, True)]
)
def test_every_table_is_shown_legibly(visitors, projector, tables, seats, turns):
    screen, names = screen_of_a_hall(visitors, tables, seats, viewport=projector)

    pages = names_on_every_page(screen)

    assert sorted(name for page in pages for name in page) == sorted(names)
    assert (len(pages) > 1) == turns


def test_everyone_who_has_joined_is_shown_legibly(visitors):
    screen, names = screen_of_a_hall(visitors, 100, 5, seated=False, viewport=PROJECTORS[0], locale="hr")

    assert [name for page in names_on_every_page(screen) for name in page] == names


def test_guests_are_marked_and_a_leaver_is_not_awaited(visitors):
    night, (leaver, *_) = night_of(visitors, 3)
    night.enter(visitors.api.register("has-a-card", display_name="Heron"))
    (party,) = night.seat()
    screen = Person(visitors.arrive(f"{night.path}/screen", night.organiser, viewport=PROJECTORS[0]))
    rows = screen.page.locator(".round-table li")
    expect(rows.filter(has_text="guest")).to_have_count(3)
    expect(rows.filter(has_text="Heron")).not_to_contain_text("guest")

    show_up(party, [seat for seat, person in enumerate(party.people) if person is not leaver][:1])
    leaver.post(f"{night.path}/leave").ok

    screen.sees("1 of 3 here")
    expect(rows.filter(has_text="Otter")).to_contain_text("left")


def test_a_latecomer_is_in_the_standings_of_a_screen_that_is_signed_out(visitors):
    night, _ = night_of(visitors, 3)
    play_a_round(night)
    screen = visitors.arrive(f"{night.path}/screen?code={night.code}", viewport=PROJECTORS[0])
    expect(screen.locator(".ladder li")).to_have_count(3)

    night.enter(visitors.api.guest("Wren"))

    expect(screen.locator(".ladder li").last).to_contain_text("Wren")
    assert screen.evaluate(ILLEGIBLE) == []
