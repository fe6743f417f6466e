"""The pages tell a result as it was."""

import pytest
from playwright.sync_api import expect

from tests.support.sandbox import expire, staged
from tests.support.scenes import (
    UNHURRIED,
    dealt,
    finish,
    play_a_round,
)
from tests.support.tournaments import Night

pytestmark = pytest.mark.needs("chromium")


def test_a_replay_says_that_lots_were_drawn(visitors):
    party = staged(visitors.api, "reacting")
    expire(party)  # nobody has slammed

    page = visitors.arrive(f"{party.path}/hands", party.people[0])
    page.get_by_role("slider").press("End")

    expect(page.locator(".story")).to_contain_text("so lots are drawn")


def test_standings_say_what_broke_a_tie_and_lose_an_entrant_who_is_suspended(visitors, sql):
    organiser, *people, late = (visitors.api.register(f"ranked{number}") for number in range(5))
    night = Night(organiser, people, rounds=2, options=UNHURRIED)
    play_a_round(night)
    night.enter(late)
    winner, _, loser, _ = (each["label"] for each in night.standings())

    page = visitors.arrive(night.path, organiser)
    rows = page.locator(".ranked tbody tr")
    expect(rows.filter(has_text=loser)).to_contain_text("ahead for having played")

    sql("UPDATE players_player SET suspended_at = '2026-01-01' WHERE username = ?", [winner])
    late.post(f"{night.path}/leave").ok  # or the stream would notice only at its next keep-alive
    expect(rows).to_have_count(3)
    expect(rows.filter(has_text=winner)).to_have_count(0)


def test_the_big_screens_podium_says_what_broke_a_tie(visitors):
    organiser, *people, late = (visitors.api.register(f"placed{number}") for number in range(5))
    night = Night(organiser, people, rounds=2, options=UNHURRIED)
    play_a_round(night)
    night.enter(late)
    night.do("finish").ok

    page = visitors.arrive(f"{night.path}/screen", organiser)

    expect(page.locator(".podium .rank-3")).to_contain_text("ahead for having played")
    expect(page.locator(".podium .rank-1")).not_to_contain_text("ahead")


def test_this_week_has_a_private_game_of_its_first_day_in_the_readers_zone(visitors, sql):
    people = [visitors.api.register(f"weekly{number}") for number in range(3)]
    party = finish(dealt(visitors, people=people))
    # Honolulu is ten hours behind UTC all year. This is noon there, on this week's Monday.
    monday = "datetime('now', '-10 hours', '-6 days', 'weekday 1', 'start of day', '+22 hours')"
    sql(f"UPDATE games_appearance SET finished_at = {monday} WHERE game_id = ?", [party.id.replace("-", "")])

    page = visitors.arrive("/leaderboard?period=week", timezone_id="Pacific/Honolulu")

    expect(page.get_by_role("row", name="weekly0")).to_be_visible()
