"""Circles on a sandbox, for the pages to show."""

from playwright.sync_api import expect

from tests.support.circles import Group
from tests.support.game_page import Person


def group_of(people, by_name=()):
    """The first of `people` leads it. Those `by_name` have no device."""
    group = Group(people[0], people[1:], name="Thursdays")
    group.link = group.view()["join_url"]
    for name in by_name:
        group.add(name)
    return group


def card_games(group):
    """The winner's and the loser's names, the oldest game first."""
    names = {member["player_id"]: member["label"] for member in group.view()["members"]}
    scores = group.leader.everything(f"{group.path}/scores")
    return [(names[score["winner"]], names[score["loser"]]) for score in reversed(scores)]


def visit(visitors, path, person=None, **options):
    visitor = Person(visitors.arrive(path, person, **options))
    expect(visitor.page.get_by_role("heading", level=1)).to_be_visible()
    return visitor


def follow(person, name):
    person.click(person.page.get_by_role("link", name=name))


def points_of(person, period, name):
    return person.page.get_by_role("region", name=period).get_by_role("row", name=name).locator(".figure")
