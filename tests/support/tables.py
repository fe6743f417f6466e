"""People at a table, who play through the API alone."""

from random import Random

from games.engine import chance
from tests.support.moves import sensible_move


class Party:
    """`people[0]` hosts, the others sit in order, and bots take the seats after them."""

    def __init__(self, people, game_id):
        self.people = people
        self.id = game_id
        self.path = f"/games/{game_id}"

    @classmethod
    def gather(cls, people, bots=(), setup=None, **options):
        """A lobby in which everyone has agreed."""
        host, *others = people
        game = host.post("/games", {"options": options} | (setup or {})).ok
        party = cls(people, game["id"])
        for person in others:
            person.post("/games/join", {"code": game["code"]}).ok
            person.post(f"{party.path}/agree", {"revision": 1}).ok
        for level in bots:
            host.post(f"{party.path}/bots", {"level": level}).ok
        return party

    @classmethod
    def organise(cls, organiser, people, bots=(), setup=None, **options):
        """A lobby without a host, in which everyone has agreed."""
        game = organiser.post("/games", {"seat": False, "options": options} | (setup or {})).ok
        party = cls(people, game["id"])
        for person in people:
            person.post("/games/join", {"code": game["code"]}).ok
            person.post(f"{party.path}/agree", {"revision": 1}).ok
        for level in bots:
            organiser.post(f"{party.path}/bots", {"level": level}).ok
        return party

    def view(self, seat=0):
        return self.people[seat].get(self.path).ok

    def events(self, seat=0, after=0):
        update = self.people[seat].get(f"{self.path}/events?after={after}").ok
        return update["events"] + (self.events(seat, update["events"][-1]["seq"]) if update["more"] else [])

    def do(self, seat, route, body=None, **options):
        return self.people[seat].post(f"{self.path}/{route}", body, **options)

    def start(self):
        self.do(0, "start").ok
        return self

    def deal(self, hands):
        """Starts with these hands, written as "AS AH KD QC / ...". The last seat deals, so seat 0 begins."""
        with chance.using(StackedDeck([hand.split() for hand in hands.split("/")])):
            return self.start()

    def slam(self, seat, **fields):
        return self.do(seat, "slam", {"fire_id": self.view(seat)["hand"]["fire"]["id"]} | fields)

    def play_until(self, phase):
        """Makes the people's moves. Slams come in seat order, so on a still clock the loser is drawn by lot."""
        while (view := self.view())["phase"] != phase:
            assert self.step() or self._moves_on_from(view), f"nobody can move in {view['phase']}"
        return view

    def _moves_on_from(self, view):
        """A real server may owe a verdict, as it does just after a restart, or the deal after a void hand."""
        return self.people[0].get(f"{self.path}/events?after={view['seq']}&wait=30").ok["events"]

    def play_until_settled(self):
        """One draw in 52 has no penalties, and is served without the winner's word."""
        view = self.play_until("finished")
        if any(view["punishment"]["tally"].values()):
            return self.do(view["punishment"]["winner"], "punishment/settle", {"status": "served"}).ok
        return view

    def step(self):
        """Makes one move, and says whether anyone had one."""
        moves = [(seat, move) for seat in range(len(self.people)) if (move := sensible_move(self.view(seat)))]
        for seat, move in sorted(moves, key=lambda each: each[1][0] != "fire")[:1]:
            self.do(seat, *move).ok
        return bool(moves)


class StackedDeck(Random):
    def __init__(self, hands):
        super().__init__(0)
        self.hands = hands

    def randrange(self, players):
        return players - 1

    def shuffle(self, deck):
        stacked = [card for hand in self.hands for card in hand[:4]] + self.hands[0][4:]
        assert sorted(stacked) == sorted(deck)
        deck[:] = stacked
