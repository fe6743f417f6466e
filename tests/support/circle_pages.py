"""Circles on a sandbox, for the pages to show."""

from playwright.sync_api import expect

from tests.support.game_page import Person


class Group:
    """The first of `people` leads it. Those `by_name` have no device."""

    def __init__(self, people, by_name=(), name="Thursdays"):
        self.leader = people[0]
        circle = self.leader.post("/circles", {"name": name}).ok
        self.path, self.code, self.link = f"/circles/{circle['id']}", circle["code"], circle["join_url"]
        for person in people[1:]:
            person.post("/circles/join", {"code": self.code}).ok
        for each in by_name:
            self.leader.post(f"{self.path}/members", {"display_name": each}).ok

    def view(self):
        return self.leader.get(self.path).ok

    def card_games(self):
        """The winner's and the loser's names, the oldest game first."""
        names = {member["player_id"]: member["label"] for member in self.view()["members"]}
        scores = self.leader.everything(f"{self.path}/scores")
        return [(names[score["winner"]], names[score["loser"]]) for score in reversed(scores)]


def visit(visitors, path, person=None, **options):
    visitor = Person(visitors.arrive(path, person, **options))
    expect(visitor.page.get_by_role("heading", level=1)).to_be_visible()
    return visitor


def follow(person, name):
    person.click(person.page.get_by_role("link", name=name))


def points_of(person, period, name):
    return person.page.get_by_role("region", name=period).get_by_role("row", name=name).locator(".figure")
