"""An organiser and their entrants, who go through the API alone."""

from tests.support.tables import Party


class Night:
    def __init__(self, organiser, people=(), **setup):
        self.organiser, self.people = organiser, {}
        made = organiser.post("/tournaments", {"name": "Club night"} | setup).ok
        self.id, self.code, self.path = made["id"], made["code"], f"/tournaments/{made['id']}"
        for person in people:
            self.enter(person)

    def enter(self, person):
        self.people[person.player["id"]] = person
        person.post("/tournaments/join", {"code": self.code}).ok
        return person.post(f"{self.path}/agree").ok

    def view(self):
        return self.organiser.get(self.path).ok

    def do(self, route, **options):
        return self.organiser.post(f"{self.path}/{route}", **options)

    def seat(self):
        """The next round's tables, at which nobody has agreed yet."""
        tables = self.do("rounds").ok["tables"]
        return [Party([self.people[each["player_id"]] for each in table["players"]], table["game"]) for table in tables]

    def play_a_round(self):
        tables = self.seat()
        for party in tables:
            show_up(party).play_until("finished")
        return tables

    def standings(self):
        return self.organiser.everything(f"{self.path}/standings")

    def points(self):
        return {each["player"]["id"]: each["points"] for each in self.standings()}


def show_up(party, seats=None):
    for seat in range(len(party.people)) if seats is None else seats:
        party.do(seat, "agree", {"revision": 1}).ok
    return party
