"""An organiser and their entrants, who go through the API alone."""

from games.engine import chance
from tests.support.tables import Party, StackedDeck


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

    def seat(self, **body):
        """The next round's tables, at which nobody has agreed yet."""
        tables = self.do("rounds", body=body).ok["tables"]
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


def show_up_to_sets(party):
    """Everyone is dealt four of a kind."""
    with chance.using(StackedDeck([[rank + suit for suit in "SHDC"] for rank in "AKQJ"[: len(party.people)]])):
        return show_up(party)


def decide(party, clock, winner, loser, step_ms=100):
    """Plays a table that was dealt sets to its end. The others slam `step_ms` apart, and the loser last."""
    party.do(party.people.index(winner), "fire").ok
    for person in [*(each for each in party.people if each not in (winner, loser)), loser]:
        clock.advance(step_ms)
        party.slam(party.people.index(person)).ok
    return party.play_until("finished")
