"""Seeded games in which people, bots, the clock and staff do whatever they can."""

from contextlib import suppress
from functools import cache
from random import Random
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from games.bots.pace import Wakes, plan_wakes
from games.bots.strategy import choose_move
from games.bots.turns import wake
from games.rules import commands as c
from games.rules.clocks import awaited_seat, deadline
from games.rules.events import LoggedEvent
from games.rules.options import MAX_PLAYERS, MIN_PLAYERS, BotLevel
from games.rules.refusals import Refusal
from games.rules.state import OVER, Phase, PunishmentStatus, State
from tests.rules.table import Table

TABLES = [(players, variant) for players in range(MIN_PLAYERS, MAX_PLAYERS + 1) for variant in ("basic", "traveling")]
at_every_table = pytest.mark.parametrize(("players", "variant"), TABLES)

LONGEST_GAME = 20_000  # steps; far beyond what the void rule allows these games


class Step(NamedTuple):
    """A command that led to events."""

    events: list[LoggedEvent]
    state: State
    now: int
    pending: Wakes  # before the step
    wakes: Wakes  # after it


class Mood(NamedTuple):
    """How often a step is a timeout, a leave, or any move at all by anyone."""

    timeouts: float
    leaves: float
    whims: float = 0.1
    stubborn: bool = False  # no bots and no Fire


KEEN = Mood(timeouts=0.03, leaves=0.002)
DROWSY = Mood(timeouts=0.7, leaves=0.01)
RESTLESS = Mood(timeouts=0.1, leaves=0.1, whims=0.3)
STUBBORN = Mood(timeouts=0, leaves=0, whims=0, stubborn=True)


def moves_by_action(state, seat):
    """Every move that a client could send for each action, with the arguments that give it a chance."""
    hand = state.hand
    held = hand.cards[seat] if hand else ()
    return {
        c.Action.AGREE: [c.Agree(state.revision)],
        c.Action.START: [c.Start()],
        c.Action.PASS: [c.PassCard(card) for card in (*held, "AS", "2C")],
        c.Action.ACCEPT: [c.Accept()],
        c.Action.REFUSE: [c.Refuse()],
        c.Action.FIRE: [c.CallFire()],
        c.Action.SLAM: [c.SlamTable(hand.fire.id if hand and hand.fire else "a guess", reaction_ms=250)],
        c.Action.RESUME: [c.Resume()],
        c.Action.NAME: [c.NameCard("7D")],
        c.Action.REVEAL: [c.Reveal(), c.Reveal(all=True)],
        c.Action.SETTLE: [c.Settle(PunishmentStatus.SERVED), c.Settle(PunishmentStatus.FORGIVEN)],
        c.Action.LEAVE: [c.Leave()],
        c.Action.REMATCH: [c.LinkRematch("next")],
    }


class RandomGame(Table):
    def __init__(self, players, variant, mood, seed):
        self.dice = dice = Random(f"players' {seed}")
        self.players, self.mood, self.steps, self.wakes = players, mood, [], {}
        super().__init__(
            seed,
            traveling_card=variant == "traveling",
            max_players=players,
            losses_to_end=dice.choice([1, 2, 3] if players < 7 else [1, 2]),
            turn_seconds=dice.choice([1, 30]),
            reaction_seconds=dice.choice([1, 5]),
            lag_allowance_ms=dice.choice([0, 300]),
            pause_seconds=dice.choice([0, 4]),
            bot_delay_ms=dice.choice([0, 700, 5000]),
        )
        for _ in range(LONGEST_GAME):
            if self.phase in OVER:
                break
            with suppress(Refusal):
                self._arrange() if self.phase is Phase.LOBBY else self._play()
        assert self.phase in OVER
        for _ in range(6):
            with suppress(Refusal):
                self._tidy_up()

    def keep(self, decision):
        events = super().keep(decision)
        pending = self.wakes
        self.wakes = dict(plan_wakes(self.state, decision.events, pending, self.now, self.chance))
        if events:
            self.steps.append(Step(decision.events, self.state, self.now, pending, dict(self.wakes)))
        return events

    def _arrange(self):
        state, dice = self.state, self.dice
        person = dice.choice(state.people)
        if dice.random() < 0.15:
            moves = [
                (state.host, c.ChangeSetup(replace(state.setup, terms_id=f"terms {state.seq}"))),
                (state.host, c.RemoveBot(dice.choice(state.seats).number)),
                (state.host, c.RemovePlayer(person.player_id, ban=dice.random() < 0.5)),
                (person.number, c.Leave() if len(state.people) > 1 else c.Agree(0)),
            ]
            self.move(*dice.choice(moves))
        elif len(state.seats) < self.players:
            if self.mood.stubborn or dice.random() < 0.6:
                self.order(c.Join(f"p{dice.randrange(100)}"))
            else:
                self.move(state.host, c.AddBot(dice.choice(list(BotLevel))))
        else:
            for seat in state.people:
                self.move(seat.number, c.Agree(state.revision))
            self.move(state.host, c.Start())

    def _play(self):
        dice, mood, until = self.dice, self.mood, deadline(self.state)
        moment = until + 1 if dice.random() < mood.timeouts else self.now + dice.randrange(400)
        seat = min(self.wakes, key=self.wakes.get, default=None)
        if seat is not None and (self.wakes[seat] <= moment or awaited_seat(self.state) in self.wakes):
            self.now = self.wakes.pop(seat)
            self.keep(wake(self.state, seat, self.occasion()))
        elif moment > until or not self.state.people:
            self.now = until
            self.order(c.RestartClock() if dice.random() < 0.05 else c.Expire())
        else:
            self.now = moment
            self._act_as_a_person()

    def _act_as_a_person(self):
        dice, mood, people = self.dice, self.mood, [seat.number for seat in self.state.people]
        awaited = awaited_seat(self.state)
        if dice.random() < mood.leaves:
            luck, seat = dice.random(), dice.choice(people)
            if luck < 0.3:
                self.order(c.Abort() if luck < 0.05 else c.Excuse(self.state.seat(seat).player_id))
            else:
                self.move(seat, c.Leave())
        elif dice.random() < mood.whims:
            seat = dice.choice(people)
            moves = moves_by_action(self.state, seat)
            self.move(seat, dice.choice(moves[dice.choice([a for a in c.Action if a is not c.Action.LEAVE])]))
        else:
            seat = awaited if awaited in people else dice.choice(people)
            you = self.you(seat)
            if mood.stubborn:
                you = replace(you, actions=tuple(action for action in you.actions if action is not c.Action.FIRE))
            if move := choose_move(BotLevel.NORMAL, self.hand, you, dice):
                self.move(seat, move)

    def _tidy_up(self):
        if self.dice.random() < 0.4:
            orders = [c.SettleByStaff(PunishmentStatus.FORGIVEN), c.ReopenPunishment(), c.NoteRedaction()]
            orders.append(c.NoteRename(next(seat.player_id for seat in self.state.seats if seat.player_id)))
            self.order(self.dice.choice(orders))
        else:
            seat = self.dice.choice([seat.number for seat in self.state.seats if not seat.bot])
            self.move(seat, self.dice.choice([c.Settle(PunishmentStatus.SERVED), c.LinkRematch("next")]))


@cache
def random_games(players, variant):
    """Small tables are cheap, so they get more games, and one that ends in a stalemate."""
    moods = [KEEN, DROWSY, RESTLESS] * (4 if players < 6 else 2) + [STUBBORN] * (players == MIN_PLAYERS)
    return [RandomGame(players, variant, mood, f"{players} {variant} {n}") for n, mood in enumerate(moods)]


def steps_at(players, variant):
    return [step for game in random_games(players, variant) for step in game.steps]


def some_steps_at(players, variant, per_phase):
    """A sample for costly checks, in which passing does not crowd out the other phases."""
    dice, sample = Random(players), []
    for phase in Phase:
        steps = [step for step in steps_at(players, variant) if step.state.phase is phase]
        sample += dice.sample(steps, min(len(steps), per_phase * (4 if phase is Phase.PASSING else 1)))
    return sample
