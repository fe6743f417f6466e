"""A circle and its members, who go through the API alone."""

from games.engine import chance
from tests.support.tables import Party, StackedDeck
from tests.support.tournaments import decide, show_up


def id_of(person):
    return person.player["id"]


class Group:
    def __init__(self, leader, people=(), **setup):
        self.leader = leader
        made = leader.post("/circles", {"name": "Friday friends"} | setup).ok
        self.id, self.code, self.path = made["id"], made["code"], f"/circles/{made['id']}"
        for person in people:
            self.join(person).ok

    def join(self, person):
        return person.post("/circles/join", {"code": self.code})

    def view(self, person=None):
        return (person or self.leader).get(self.path).ok

    def add(self, display_name):
        """Someone without a device. Returns their id."""
        return self.leader.post(f"{self.path}/members", {"display_name": display_name}).ok["player_id"]

    def score(self, winner, loser, *others, **options):
        body = {"players": [winner, loser, *others], "winner": winner, "loser": loser}
        return self.leader.post(f"{self.path}/scores", body, **options)

    def sit(self, people):
        """The lobby at which they sit, and have yet to agree."""
        (game_id,) = {person.post(f"{self.path}/table").ok["id"] for person in people}
        return Party(people, game_id)

    def play(self, people, clock):
        """A whole game, which the first wins and the last loses."""
        return play_out(show_up(self.sit(people)), clock)

    def standings(self, query=""):
        return self.leader.everything(f"{self.path}/standings{query}")

    def points(self, query=""):
        return {row["label"]: row["points"] for row in self.standings(query)}


def deal_sets(party):
    with chance.using(StackedDeck([[rank + suit for suit in "SHDC"] for rank in "AKQJ"[: len(party.people)]])):
        return party.start()


def play_out(party, clock):
    """Plays a lobby in which all have agreed. The first wins, and the last loses."""
    decide(deal_sets(party), clock, party.people[0], party.people[-1], step_ms=200)
    return party
