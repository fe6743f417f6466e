"""A club's evening, from its member list to its season's table, and what can go wrong on the way."""

import csv
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD
from tests.support.browser import click
from tests.support.game_page import Person
from tests.support.operating import MAKE_ADMIN
from tests.support.scenes import (
    finish,
    night_of,
    stack_the_cards,
)
from tests.support.tables import Party
from tests.support.tournaments import show_up

pytestmark = pytest.mark.needs("chromium")

PROJECTOR = {"width": 1366, "height": 768}
BIRDS = ("Šojka", "Čaplja", "Ždral", "Sova", "Vuga", "Kos", "Ćuk")


def import_the_members_and_make_a_season(visitors):
    """Returns the code on each member's card."""
    admin = visitors.arrive("/admin/players/player/", viewport=PROJECTOR)
    admin.get_by_label("Username").fill("owner")
    admin.get_by_label("Password").fill(PASSWORD)
    admin.keyboard.press("Enter")
    admin.get_by_role("link", name="Import members").click()
    rows = "".join(f"{name};5a\r\n" for name in BIRDS)
    file = {"name": "members.csv", "mimeType": "text/csv", "buffer": f"Ime;Razred\r\n{rows}".encode()}
    admin.get_by_label("Choose a file").set_input_files(file)
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_role("button", name="Import and show the cards").click()
    cards = admin.locator(".sign-in-card")
    expect(cards).to_have_count(len(BIRDS))
    codes = {card.locator("bdi").inner_text(): card.locator("code").inner_text() for card in cards.all()}

    today = datetime.now(UTC).date()
    admin.goto("/admin/tournaments/season/add/")
    admin.get_by_label("Name").fill("Winter")
    admin.get_by_label("First day").fill(str(today - timedelta(days=2)))
    admin.get_by_label("Last day").fill(str(today + timedelta(days=2)))
    admin.get_by_role("button", name="Save", exact=True).click()
    expect(admin.locator("#result_list")).to_contain_text("Winter")
    return codes


def make_the_tournament(visitors):
    organiser = Person(visitors.arrive(viewport=PROJECTOR))
    click(organiser.page.get_by_role("link", name="Run a tournament"))
    click(organiser.page.get_by_role("link", name="Sign in"))
    form = organiser.page.locator("form").first
    form.get_by_label("Username").fill("owner")
    form.get_by_label("Password").fill(PASSWORD)
    organiser.page.keyboard.press("Enter")
    organiser.fill("Name of the tournament", "<b>Friday</b> night")
    organiser.page.get_by_label("Players at a table").select_option("3")
    organiser.choose("Fitness")
    click(organiser.text("More options"))
    organiser.page.get_by_label("Time for a turn").select_option("600")
    organiser.page.get_by_label("Time to slam").select_option("30")
    organiser.press("Open the big screen")
    organiser.sees("Nobody has joined yet.")
    return organiser


def arrive_by_card(visitors, card, code):
    phone = Person(visitors.arrive())
    phone.fill("Code or link", card)
    phone.page.keyboard.press("Enter")
    phone.sees("You play as")
    phone.fill("Code or link", code.lower())
    phone.page.keyboard.press("Enter")
    phone.press("Agree and join")
    phone.sees("You are in")
    return phone


def sit_down(visitors, organiser, phones):
    """Each phone goes to its table by itself. Returns the two tables, with their members' names by seat."""
    expect(organiser.page.locator(".round-table")).to_have_count(2)
    seated = [card.locator(".name").all_inner_texts() for card in organiser.page.locator(".round-table").all()]
    assert sorted(name for names in seated for name in names) == sorted(phones)
    tables = []
    for number, names in enumerate(seated, start=1):
        for name in names:
            expect(phones[name].page.get_by_role("heading", level=1)).to_have_text(f"Table {number}")
        game_id = phones[names[0]].page.url.rpartition("/")[2]
        tables.append((stack_the_cards(Party([visitors.api_of(phones[name].page) for name in names], game_id)), names))
        for name in names:
            phones[name].press("I am here")
        phones[names[0]].sees("Hand 1")
    expect(organiser.page.locator(".round-table .tag")).to_have_text(["Playing"] * 2)
    return tables


def play(tables, phones):
    """Returns the points that the games gave."""
    for phone in phones.values():
        phone.page.goto("/rules")  # an ending that was missed is not played again
    points = Counter()
    for party, names in tables:
        finish(party)
        points.update(dict.fromkeys(names, 1) | {names[1]: 2, names[2]: 0})
        for name in names:
            phones[name].page.goto(party.path)
    for phone in phones.values():
        click(phone.page.get_by_role("link", name="Standings"))
        expect(phone.page.locator(".ranked .own")).to_be_visible()
    return points


def points_on(page, rows, name, figure):
    return {row.locator(name).inner_text(): int(row.locator(figure).inner_text()) for row in page.locator(rows).all()}


def test_a_whole_evening(visitors, own_server):
    own_server.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    own_server.manage(*MAKE_ADMIN, check=True)
    cards = import_the_members_and_make_a_season(visitors)
    organiser = make_the_tournament(visitors)
    code = organiser.page.locator(".code").inner_text()
    *punctual, latecomer = BIRDS
    phones = {name: arrive_by_card(visitors, cards[name], code) for name in punctual}
    organiser.sees("6 players have joined")

    organiser.button("First round").dblclick()
    tables = sit_down(visitors, organiser, phones)
    late = arrive_by_card(visitors, cards[latecomer], organiser.page.locator(".latecomers .code").inner_text())
    late.sees("You play in the next round.")
    points = play(tables, phones)
    organiser.sees("After round 1 of 3")

    phones[latecomer] = late
    organiser.page.reload()
    organiser.press("Next round")
    points.update(play(sit_down(visitors, organiser, phones), phones))

    leaver = phones.pop(punctual[0])
    leaver.press("Leave the tournament")
    leaver.confirm()
    expect(leaver.button("Agree and join")).to_be_visible()
    organiser.press("Next round")
    points.update(play(sit_down(visitors, organiser, phones), phones))

    expect(organiser.page.locator(".podium .rank-1").first).to_contain_text(f"{max(points.values())} points")
    assert points_on(organiser.page, ".ladder li", ".name", "b") == dict(points)
    expect(late.page.locator(".podium")).to_be_visible()
    late.page.goto(f"/players/{visitors.api_of(late.page).player['username']}")
    late.sees("<b>Friday</b> night")
    expect(late.text("in a tournament")).to_have_count(2)

    click(late.page.get_by_role("link", name="Ranking"))
    for period, sign in (("This week", "Since"), ("Winter", "Winter:")):
        late.page.get_by_label("Show").select_option(label=period)
        late.sees(sign)
        expect(late.page.locator(".ranked tbody tr")).to_have_count(len(points))
        assert points_on(late.page, ".ranked tbody tr", "th bdi", ".figure") == dict(points)
    late.page.reload()
    with late.page.expect_download() as download:
        late.press("Download CSV")
    rows = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    assert {row["display_name"]: int(row["points"]) for row in rows} == dict(points)


@pytest.mark.ci
def test_a_table_starts_without_a_flat_phone_whose_owner_plays_the_next_round(visitors):
    visitors.expect_failed_request("404")
    night, people = night_of(visitors, 4)
    sleeper = Person(visitors.arrive(night.path, people[0]))
    screen = Person(visitors.arrive(f"{night.path}/screen", night.organiser, viewport=PROJECTOR))
    sleeper.sees("You are in")
    (party,) = night.seat()
    awake = [seat for seat, person in enumerate(party.people) if person is not people[0]]
    show_up(party, awake)
    sleeper.sees("Find these players")
    screen.sees("3 of 4 here")

    screen.press("Start table 1")
    expect(screen.page.get_by_role("dialog")).to_contain_text("Start without Otter?")
    screen.confirm()

    screen.sees("absent")
    sleeper.sees("You play in the next round.")
    sleeper.page.goto(party.path)
    sleeper.sees("You play in the next round.")
    for seat in awake:
        party.do(seat, "leave").ok
    screen.press("Next round")
    expect(sleeper.button("I am here")).to_be_visible()


@pytest.mark.parametrize("stays", [pytest.param(False, marks=pytest.mark.ci), True])
def test_a_phone_goes_back_to_the_standings_and_on_to_the_next_table(visitors, stays):
    night, people = night_of(visitors, 3)
    (party,) = night.seat()
    phone = Person(visitors.arrive(night.path, people[0]))
    phone.press("I am here")
    phone.sees("The game starts when everyone is here.")
    phone.stop_clock()
    night.organiser.post(f"{party.path}/start").ok
    phone.sees("Fewer than three had come")

    if stays:
        phone.press("Stay here")
    phone.start_clock()
    phone.wait(16_000)

    if stays:
        expect(phone.button("Stay here")).to_have_count(0)
        assert party.id in phone.page.url
    else:
        phone.sees("After round 1 of 3")
        phone.sees("You are in")  # and has no place yet, as a round that nobody played gives no points

    night.seat()
    expect(phone.button("I am here")).to_be_visible()


def test_a_phone_that_went_back_to_the_home_page_is_taken_to_its_table(visitors):
    night, people = night_of(visitors, 3)
    phone = Person(visitors.arrive("/", people[0]))
    phone.sees("Waiting for the first round")

    night.seat()

    expect(phone.button("I am here")).to_be_visible()


@pytest.mark.ci
def test_a_stranger_joins_by_the_link_and_agrees_again_when_the_organiser_changes_the_penalties(visitors):
    night, _ = night_of(visitors, 1)
    stranger = Person(visitors.arrive(night.view()["join_url"]))
    stranger.fill("Your name", "Wren")
    stranger.button("Agree and join").dblclick()
    stranger.sees("You are in")
    organiser = Person(visitors.arrive(night.path, night.organiser))
    expect(organiser.button("First round")).to_be_disabled()

    organiser.press("Change the tournament")
    organiser.choose("Write your own")
    organiser.fill("For hearts", "a song")
    organiser.press("Save")

    stranger.sees("a song")
    stranger.press("I agree")
    stranger.sees("You are in")
    organiser.press("Remove Otter")
    organiser.confirm()
    stranger.sees("1 player has joined")
    organiser.press("End the tournament")
    organiser.confirm()
    stranger.sees("Called off")


def test_wrong_addresses_are_explained(visitors):
    visitors.expect_failed_request("404")
    night, _ = night_of(visitors, 0)
    for path, words in [
        (night.path, "No such tournament"),
        ("/join/2222222", "This link leads nowhere"),
        ("/leaderboard?season=never", "There is no such season."),
    ]:
        Person(visitors.arrive(path)).sees(words)
