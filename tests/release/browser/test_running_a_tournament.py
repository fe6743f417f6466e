"""What an organiser does when the evening does not go to plan."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import click
from tests.support.circles import Group, id_of
from tests.support.game_page import Person
from tests.support.scenes import UNHURRIED, finish, night_of, play_a_round, stack_the_cards
from tests.support.tables import Party
from tests.support.tournaments import Night, show_up

pytestmark = pytest.mark.needs("chromium")

PROJECTOR = {"width": 1280, "height": 720}


def big_screen(visitors, night):
    return Person(visitors.arrive(f"{night.path}/screen", night.organiser, viewport=PROJECTOR))


def is_asked(person, words):
    expect(person.page.get_by_role("dialog")).to_contain_text(words)


@pytest.mark.ci
def test_a_final_table_settles_a_level_top_and_the_podium_says_so(visitors):
    night, _ = night_of(visitors, 9, rounds=1, table_size=3)
    play_a_round(night)
    best = night.people[night.standings()[0]["player"]["id"]]
    screen, phone = big_screen(visitors, night), Person(visitors.arrive(night.path, best))
    screen.sees("3 players share the most points.")
    phone.sees("in case of a final table")

    screen.press("Final table")
    is_asked(screen, "Seat 3 players at a final table?")
    screen.confirm()

    expect(phone.button("I am here")).to_be_visible()
    phone.page.goto("/rules")
    (table,) = night.view()["tables"]
    party = Party([night.people[each["player_id"]] for each in table["players"]], table["game"])
    finish(show_up(stack_the_cards(party)))
    phone.page.goto(night.path)
    for page in (screen.page, phone.page):
        expect(page.locator(".podium .rank-1")).to_contain_text(f"{table['players'][1]['label']}won the final table")
    expect(screen.page.locator(".ladder li").first).to_contain_text("won the final table")
    expect(phone.page.locator(".ranked tbody tr").first).to_contain_text("won the final table")
    expect(screen.page.locator(".organising button")).to_have_count(0)


def test_a_round_is_added_after_the_end_and_calls_a_phone_from_the_home_page(visitors):
    night, people = night_of(visitors, 3, rounds=1)
    play_a_round(night)
    screen, phone = big_screen(visitors, night), Person(visitors.arrive("/", people[0]))
    phone.sees("Don't be last.")

    screen.press("Add a round")
    screen.confirm()
    screen.sees("After round 1 of 2")
    screen.press("Next round")

    expect(phone.button("I am here")).to_be_visible()


def test_a_child_who_was_removed_by_mistake_is_let_back_in_with_her_points(visitors):
    night, _ = night_of(visitors, 3)
    play_a_round(night)
    winner = night.standings()[0]
    child = Person(visitors.arrive(night.path, night.people[winner["player"]["id"]]))
    organiser = Person(visitors.arrive(night.path, night.organiser))
    organiser.press(f"Remove {winner['label']}")
    organiser.confirm()
    child.sees("The organiser has removed you")
    expect(child.button("Agree and join")).to_have_count(0)

    organiser.press(f"Let back in: {winner['label']}")
    child.press("Agree and join")

    child.sees("Place 1, with 2 points")
    organiser.sees("3 players have joined")


def test_the_organiser_is_asked_before_a_step_that_ends_the_tournament(visitors):
    night, _ = night_of(visitors, 6, rounds=1, table_size=3)
    played, empty = night.seat()
    organiser = Person(visitors.arrive(night.path, night.organiser))
    organiser.press("Start table 2")
    is_asked(organiser, "Call off table 2?")
    organiser.press("Cancel")
    finish(show_up(stack_the_cards(played)))
    organiser.sees("Waiting for table 2.")

    organiser.press(f"Remove {empty.people[0].player['display_name']}")
    is_asked(organiser, "ends the tournament")
    organiser.press("Cancel")
    organiser.press("Start table 2")
    is_asked(organiser, "End the tournament?")
    assert night.view()["phase"] == "playing"
    organiser.confirm()

    organiser.sees("Final standings")


def test_lowering_the_rounds_to_those_played_asks_first(visitors):
    night, _ = night_of(visitors, 3)
    play_a_round(night)
    organiser = Person(visitors.arrive(night.path, night.organiser))
    organiser.press("Change the tournament")
    organiser.page.get_by_label("Rounds").select_option("1")

    organiser.press("Save")

    is_asked(organiser, "End the tournament?")
    assert night.view()["phase"] == "playing"
    organiser.confirm()
    organiser.sees("Final standings")


def test_a_table_that_all_have_left_holds_up_no_round(visitors):
    night, _ = night_of(visitors, 6, table_size=3)
    played, deserted = (show_up(stack_the_cards(party)) for party in night.seat())
    screen = big_screen(visitors, night)
    for person in deserted.people:
        person.post(f"{night.path}/leave").ok
    screen.sees("All have left")

    finish(played)

    screen.press("Next round")
    screen.sees("Round 2 of 3")


def test_the_organiser_sees_who_owes_what_and_replays_a_game(visitors):
    night, _ = night_of(visitors, 3)
    organiser = Person(visitors.arrive(night.path, night.organiser))
    organiser.sees("3 players have joined")

    play_a_round(night)

    winner, _, loser = (each["label"] for each in night.standings())
    expect(organiser.page.locator(".debt")).to_contain_text(loser)
    organiser.sees(f"{winner} beat {loser}")
    click(organiser.page.get_by_role("link", name="Replay"))
    expect(organiser.page.locator(".open-table")).to_be_visible()


def test_a_leader_of_its_circle_sees_the_debts_and_games_too(visitors):
    earlier, (leader, *people) = night_of(visitors, 4)
    group = Group(earlier.organiser, [leader, *people])
    group.leader.patch(f"{group.path}/members/{id_of(leader)}", {"leader": True}).ok
    night = Night(group.leader, people, circle=group.id, options=UNHURRIED)
    play_a_round(night)

    phone = Person(visitors.arrive(night.path, leader))

    winner, _, loser = (each["label"] for each in night.standings())
    expect(phone.page.locator(".debt")).to_contain_text(loser)
    phone.sees(f"{winner} beat {loser}")
