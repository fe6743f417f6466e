"""One phone as the score sheet for real cards."""

import pytest
from playwright.sync_api import expect

from tests.support.circle_pages import card_games, follow, group_of, points_of, visit
from tests.support.tour import ANIMALS

pytestmark = pytest.mark.needs("chromium")

TEN_GAMES = [(ANIMALS[game % 4], ANIMALS[(game + 1) % 4]) for game in range(10)]  # each loser wins the next


def at_the_sheet(visitors, names=ANIMALS[:4], **options):
    group = group_of([visitors.api.guest(names[0])], by_name=names[1:])
    scorer = visit(visitors, f"{group.path}/score-sheet", group.leader, has_touch=True, **options)
    scorer.press("Keep score")
    scorer.sees("1. Who called Fire?")
    return group, scorer


def tap(scorer, games, times=1):
    """At the places that the names had before the first tap, and with no wait for anything."""
    sides = [scorer.page.get_by_role("group", name=side) for side in ("Who called Fire?", "Who lost?")]
    boxes = [
        side.get_by_role("button", name=name).bounding_box()
        for game in games
        for side, name in zip(sides, game, strict=True)
    ]
    for box in boxes:
        for _ in range(times):
            scorer.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.ci
def test_ten_games_take_twenty_taps_and_no_time_and_a_slip_is_undone(visitors):
    group = group_of([visitors.api.guest("Otter")])
    scorer = visit(visitors, group.link, group.leader, has_touch=True)
    follow(scorer, "Play with real cards")
    for name in ANIMALS[1:4]:
        scorer.fill("Add someone by name", name)
        scorer.page.keyboard.press("Enter")
    scorer.sees("4 players")
    scorer.press("Keep score")

    scorer.stop_clock()
    tap(scorer, [*TEN_GAMES, ("Heron", "Lynx")])
    scorer.start_clock()
    scorer.sees("Game 11: Heron beat Lynx")
    scorer.press("Undo")

    scorer.sees("All saved")
    assert card_games(group) == TEN_GAMES
    expect(points_of(scorer, "Tonight", "Otter")).to_have_text("11")
    scorer.page.reload()
    scorer.sees("Game 10: Magpie beat Lynx")


def test_a_finger_that_taps_everything_twice_records_and_undoes_one_game_at_a_time(visitors):
    group, scorer = at_the_sheet(visitors)
    tap(scorer, TEN_GAMES[:3], times=2)
    scorer.sees("Game 3:")
    scorer.sees("All saved")

    scorer.stop_clock()
    scorer.wait(1000)
    box = scorer.button("Undo").bounding_box()
    for _ in range(2):
        scorer.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    scorer.sees("Taken back: Lynx beat Heron")
    scorer.sees("All saved")
    assert card_games(group) == TEN_GAMES[:2]


def test_games_whose_answers_are_lost_outlast_the_page_and_count_once(visitors):
    visitors.expect_failed_request("ERR_FAILED")
    group, scorer = at_the_sheet(visitors)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    scorer.page.route("**/scores", lose_the_answer)
    tap(scorer, TEN_GAMES[:3])
    scorer.sees("Saving 3 games…")
    expect(scorer.page.locator("#connection")).to_contain_text("You are offline")
    assert card_games(group) == TEN_GAMES[:1]

    scorer.page.goto("/rules")
    scorer.page.unroute_all(behavior="ignoreErrors")
    scorer.page.goto(group.link)

    expect(points_of(scorer, "Tonight", "Lynx")).to_have_text("3")
    expect(scorer.text("Saving…")).to_have_count(0)
    assert card_games(group) == TEN_GAMES[:3]


def test_a_game_that_the_server_refuses_is_shown_with_the_reason(visitors):
    visitors.expect_failed_request("400")
    group, scorer = at_the_sheet(visitors)
    group.leader.delete(f"{group.path}/members/{group.view()['members'][-1]['player_id']}?ban=false").ok

    tap(scorer, TEN_GAMES[:1])

    scorer.sees("Not saved: Otter beat Magpie")
    scorer.sees("One of those players is no longer in the group.")
    scorer.press("Never mind")
    expect(scorer.text("Something was not saved.")).to_have_count(0)


def test_a_name_that_is_typed_again_is_added_only_after_a_question(visitors):
    group, scorer = at_the_sheet(visitors)
    scorer.press("Change who is playing")

    scorer.fill("Add someone by name", "lynx ")
    scorer.page.keyboard.press("Enter")

    expect(scorer.page.get_by_role("dialog")).to_contain_text("lynx is already in the group")
    assert group.view()["member_count"] == 4
    scorer.confirm()
    scorer.sees("5 players")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (360, 640), (640, 360)])
def test_thirteen_players_fit_a_small_phone_without_scrolling(visitors, width, height):
    _, scorer = at_the_sheet(visitors, ANIMALS, viewport={"width": width, "height": height})
    tap(scorer, TEN_GAMES[:1])
    scorer.sees("All saved")

    boxes = [button.bounding_box() for button in scorer.page.locator(".pad button").all()]
    bar = scorer.page.locator(".last-game").bounding_box()

    assert len(boxes) == 26
    assert [box for box in boxes if box["y"] + box["height"] > bar["y"] or min(box["width"], box["height"]) < 44] == []
