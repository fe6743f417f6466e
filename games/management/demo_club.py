"""A made-up club that plays its games through the engine, on a clock of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.db import transaction

from games import engine
from games.bots.strategy import choose_move
from games.engine import chance
from games.fairness.schedule import next_due
from games.rules import commands as c
from games.rules import visibility
from games.rules.options import BotLevel, Visibility
from games.rules.state import OVER, Phase, PunishmentStatus
from games.selectors.snapshots import GameSnapshot
from games.services import lobby
from games.simulation import simulating
from players.models import Player
from vatra_service.common import clock
from vatra_service.db import locks

_DAY_MS = 86_400_000
DAYS = 30
_LATEST = 0.25  # days ago, which leaves time for a tournament afterwards
_NICKNAMES = (
    *("Magpie", "Juniper", "Otter", "Paprika", "Comet", "Badger", "Quince", "Heron", "Pepper", "Lynx", "Marmot"),
    *("Fig", "Walnut", "Sparrow", "Thistle", "Gecko", "Biscuit", "Kestrel", "Nettle", "Puffin", "Radish", "Stoat"),
)
_OWN_PENALTIES = {
    "spades": "Wash one dish",
    "hearts": "Sing one line",
    "diamonds": "Tell a joke",
    "clubs": "Fetch a drink",
}


class Member(NamedTuple):
    player: Player
    skill: BotLevel
    reaction_ms: float
    keenness: float


class Club:
    TABLE_SIZES: tuple[int, ...] = (2, 3, 3, 4, 4, 4, 5, 5, 6, 8)  # people; bots fill a table up to three

    def __init__(self, seed: int | None) -> None:
        self.dice = Random(seed)
        self.members: dict[str, Member] = {}
        self._today = clock.now_ms()
        self._now = self._today - (DAYS + 1) * _DAY_MS

    def enrol(self, players: int, password: str) -> None:
        hashed = make_password(password)
        for number in range(players):
            round_, nickname = number // len(_NICKNAMES), _NICKNAMES[number % len(_NICKNAMES)]
            name, guest = f"{nickname}{round_ or ''}", number % 12 == 11
            player = Player.objects.create(
                username=f"guest-{name.lower()}" if guest else name.lower(),
                display_name=name,
                guest=guest,
                password=make_password(None) if guest else hashed,
                joined_at=clock.to_datetime(self._now - self.dice.randrange(60 * _DAY_MS)),
            )
            traits = (self.dice.choice(list(BotLevel)), self.dice.uniform(380, 750), self.dice.uniform(0.3, 1))
            self.members[str(player.pk)] = Member(player, *traits)

    def play_a_month(self, games: int, progress: Callable[[], object]) -> None:
        ages = sorted((self.dice.triangular(_LATEST, DAYS, _LATEST) for _ in range(games)), reverse=True)
        with self.in_the_past():
            for days_ago in ages:
                self._now = self._today - round(days_ago * _DAY_MS)
                with transaction.atomic():  # or a running server would find the game weeks overdue
                    locks.lock(Player, self.members)  # or joining would lock each one after the game
                    table = self.open_table()
                    self.play_out(engine.play(table.id, str(table.state.seats[0].player_id), c.Start()))
                progress()

    @contextmanager
    def in_the_past(self) -> Iterator[None]:
        with clock.using(lambda: self._now), chance.using(self.dice), simulating():
            yield

    def open_table(self, public: bool = False) -> GameSnapshot:
        dice = self.dice
        by_luck = sorted(self.members.values(), key=lambda member: -dice.random() * member.keenness)
        host, *others = (member.player for member in by_luck[: dice.choice(self.TABLE_SIZES)])
        plan = dice.choice(["traditional", "traditional", "gentle", "fitness", None])
        changes = lobby.SetupChanges(
            visibility=Visibility.PUBLIC if public or dice.random() < 0.6 else Visibility.PRIVATE,
            options={"traveling_card": dice.random() < 0.3, "losses_to_end": dice.choice([1, 1, 1, 2])},
            plan=plan,
            penalties=None if plan else _OWN_PENALTIES,
        )
        table = engine.run(lobby.opening(host, changes))
        for player in others:
            self._now += dice.randrange(2000, 20_000)
            table = engine.run(lobby.joining(table.id, player, agrees_to=1))
        while len(table.state.seats) < 3:
            table = engine.play(table.id, str(host.pk), c.AddBot(dice.choice(list(BotLevel))))
        return table

    def play_out(self, table: GameSnapshot) -> None:
        while table.state.phase not in OVER:
            due = next_due(table.state, table.wakes)
            assert due is not None
            at, player_id, move = min(self._intentions(table), key=lambda each: each[0], default=(due.at, "", None))
            self._now = max(self._now, min(at, due.at))
            table = engine.play(table.id, player_id, move) if move and at < due.at else engine.catch_up(table)
        self._settle(table)

    def _intentions(self, table: GameSnapshot) -> list[tuple[int, str, c.Move | None]]:
        """What each person would do next, and when."""
        state, hand = table.state, visibility.hand_view(table.state)
        assert hand is not None
        intentions: list[tuple[int, str, c.Move | None]] = []
        for seat in state.people:
            member = self.members[str(seat.player_id)]
            move = choose_move(member.skill, hand, visibility.your_view(state, seat.number, self._now), self.dice)
            if isinstance(move, c.SlamTable):
                reaction_ms = round(member.reaction_ms * self.dice.lognormvariate(0, 0.25))
                at = max(self._now, state.waiting_since + reaction_ms + self.dice.randrange(20, 160))
                if at < state.waiting_since + state.options.reaction_seconds * 1000:  # or they miss it
                    intentions.append((at, str(seat.player_id), c.SlamTable(move.fire_id, reaction_ms)))
            elif move:
                move = c.Reveal(all=True) if isinstance(move, c.Reveal) else move
                intentions.append((self._now + self.dice.randrange(800, 4000), str(seat.player_id), move))
        return intentions

    def _settle(self, table: GameSnapshot) -> None:
        state = table.state
        recent = self._today - self._now < 3 * _DAY_MS
        if state.phase is not Phase.FINISHED or self.dice.random() < (0.5 if recent else 0.08):
            return
        self._now += self.dice.randrange(30_000, 600_000)
        status = PunishmentStatus.FORGIVEN if self.dice.random() < 0.2 else PunishmentStatus.SERVED
        for seat in state.people:
            if c.Action.SETTLE in visibility.your_view(state, seat.number, self._now).actions:
                engine.play(table.id, str(seat.player_id), c.Settle(status))
