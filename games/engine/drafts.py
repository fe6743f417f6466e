"""Decides one game's commands, one after another, in memory."""

import secrets
from collections.abc import Iterator
from typing import NamedTuple, Self

from msgspec.structs import replace

from games.bots import turns
from games.bots.pace import Wakes, plan_wakes
from games.engine import bot_budget, chance
from games.engine.commands import CheckTimers, Command, Key, Opening
from games.fairness import deadlines
from games.fairness.schedule import Due, next_due
from games.fairness.uptime import Uptime
from games.models import Terms
from games.rules import commands as c
from games.rules import lobby, unhosted
from games.rules.decide import decide_for_organiser, decide_move, decide_order, open_table
from games.rules.decision import Decision, Occasion
from games.rules.events import LoggedEvent
from games.rules.legal import as_organiser, seat_for
from games.rules.state import OVER, Phase, State
from games.rules.trouble import NOT_YET_KNOWN, Trouble
from games.rules.values import Moment
from games.selectors import codes, policy
from games.selectors.snapshots import GameSnapshot, Penalties
from vatra_service.common import clock


class NotYet(Exception):
    """The command came after a deadline, and whether that deadline stands is not known yet."""


class Timer(NamedTuple):
    """A timer that went off. `order` is None for a bot's."""

    phase: Phase
    order: c.Order | None
    late_ms: int


class Draft:
    """A game as it will be if one write succeeds."""

    def __init__(self, table: GameSnapshot) -> None:
        self.before = self.table = table
        self.due = self.due_before = next_due(table.state, table.wakes)
        self.decisions: list[Decision] = []
        self.events: list[LoggedEvent] = []
        self.keys: list[Key] = []
        self.timers: list[Timer] = []
        self.new_terms: Terms | None = None

    @classmethod
    def opening(cls, command: Command, opening: Opening) -> Self:
        now = clock.now_ms()
        occasion = Occasion(now, command.arrived_at, chance.source())
        decision = open_table(opening.event, occasion)
        for player_id in opening.people:
            lobby.seat_player(decision, player_id)
        for seat, level in opening.bots:
            lobby.add_bot(decision, level, seat)
        blank = Penalties("", "", "", "")  # storing the game reads its names and terms
        table = GameSnapshot(
            command.game_id, codes.new_code(), 0, 0, decision.state, {}, None, blank, {}, host_seen_at=now
        )
        draft = cls(
            replace(table, name=opening.name, reference=opening.reference, circle=opening.circle, created_at=now)
        )
        draft.new_terms = opening.new_terms
        draft._keep(decision, {}, command.key)
        draft._start_if_ready(now)  # a rematch's bots can fill its table
        return draft

    def steps(self) -> Iterator[tuple[LoggedEvent, State]]:
        """Each event, with the state after the decision that it was part of."""
        return ((logged, decision.state) for decision in self.decisions for logged in decision.events)

    def take(self, command: Command, uptime: Uptime) -> None:
        """What was due when a person's command arrived comes first, and stands if the command is refused."""
        what, at = command.what, command.arrived_at
        if isinstance(what, CheckTimers):
            if not self._catch_up(at, uptime) and what.waits_for_ruling:
                raise NotYet
            return
        if isinstance(what, c.Expire) and self._bots_end_the_race(uptime):
            self.keys += [command.key] if command.key else []
            return
        if isinstance(what, c.Move) and as_organiser(self.table.state, command.player_id, type(what)):
            self._catch_up(at, uptime)
            decision = decide_for_organiser(self.table.state, what, self._at(at))
        elif isinstance(what, c.Move):
            seat_for(self.table.state, command.player_id, type(what))  # an outsider gets no further
            if not self._catch_up(at, uptime) and _depends_on_the_deadline(self.table.state, what):
                raise NotYet
            seat = seat_for(self.table.state, command.player_id, type(what))  # a quick table may have freed it
            trouble = deadlines.trouble_for_move(self.table, at, uptime)
            decision = decide_move(self.table.state, seat, what, self._at(at, trouble))
        else:
            assert isinstance(what, c.Order)
            if isinstance(what, c.Join | c.TakeOver):
                self._catch_up(at, uptime)
            decision = decide_order(self.table.state, what, self._at(at))
        seen_anew = (
            _shows_the_host(self.table.state, decision, what) and decision.occasion.now > self.table.host_seen_at
        )
        if seen_anew:
            self.table = replace(self.table, host_seen_at=decision.occasion.now)
        if decision.events or command.key or seen_anew:
            self._keep(decision, {} if isinstance(what, c.NoteClockStep) else self.table.wakes, command.key)
        self._start_if_ready(at)

    def _start_if_ready(self, at: Moment) -> None:
        if unhosted.is_ready(self.table.state, at):  # a decision of its own, as the start renumbers the seats
            self._keep(decide_order(self.table.state, c.StartByItself(), self._at(at)), {})

    def _catch_up(self, until: Moment, uptime: Uptime) -> bool:
        """Applies the bots' moves and the deadlines that were due by then. False if a deadline cannot be judged yet."""
        while (due := self.due) and due.at <= until:
            if due.waking is not None:
                self._wake(due.waking, due, uptime)
                continue
            match deadlines.ruling(self.table, due, until, uptime):
                case deadlines.Ruling(order, trouble):
                    self._note(due, order)
                    self._keep(decide_order(self.table.state, order, self._at(due.at, trouble)), self.table.wakes)
                case postponement:
                    return postponement is deadlines.Postponed.IN_OVERTIME
        return True

    def _bots_end_the_race(self, uptime: Uptime) -> bool:
        """A sandbox closes a window early. The bots would have slammed before its real end, so they do so first."""
        racing = self.table.state.phase is Phase.REACTING
        while self.table.state.phase is Phase.REACTING and self.due and self.due.waking is not None:
            self._wake(self.due.waking, self.due, uptime)
        return racing and self.table.state.phase is not Phase.REACTING

    def _wake(self, seat: int, due: Due, uptime: Uptime) -> None:
        occasion = self._at(due.at, deadlines.trouble_for_move(self.table, due.at, uptime))
        others = {each: at for each, at in self.table.wakes.items() if each != seat}
        self._note(due, order=None)
        self._keep(turns.wake(self.table.state, seat, occasion), others)

    def _note(self, due: Due, order: c.Order | None) -> None:
        self.timers.append(Timer(self.table.state.phase, order, max(0, clock.now_ms() - due.check_at)))

    def _at(self, arrived_at: Moment, trouble: Trouble = NOT_YET_KNOWN) -> Occasion:
        erased = frozenset(player_id for player_id, name in self.table.names.items() if name.username is None)
        seen_at, script = self.table.host_seen_at, chance.script_of(self.table.id)
        occasion = Occasion(
            clock.now_ms(),
            arrived_at,
            chance.source(),
            erased,
            trouble,
            seen_at,
            on_screen=self.table.on_screen,
            script=script,
        )
        if not unhosted.starts_by_itself(self.table.state):
            return occasion
        barred = policy.barred_from_starting(self.table.id)
        return replace(occasion, may_start=policy.may_start(self.table.state.setup.terms_id), barred=barred)

    def _keep(self, decision: Decision, pending: Wakes, key: Key | None = None) -> None:
        state, occasion = decision.state, decision.occasion
        planned = plan_wakes(state, decision.events, pending, occasion.now, occasion.chance)
        wakes = bot_budget.spread(state, planned, pending, occasion.now)
        version, stamp = self.before.version + 1, secrets.randbits(63)
        self.table = replace(self.table, version=version, stamp=stamp, state=state, wakes=wakes)
        if self.table.last_game and state.phase is not Phase.LOBBY:  # or the news of every pass would carry it
            self.table = replace(self.table, last_game=None)
        if state.phase in OVER and self.table.finished_at is None:
            self.table = replace(self.table, finished_at=occasion.now)
        self.decisions.append(decision)
        self.events += decision.events
        self.due = next_due(state, wakes)
        if key:
            self.keys.append(key)


def _shows_the_host(before: State, decision: Decision, what: c.Move | c.Order) -> bool:
    host = decision.state.host
    return (
        decision.state.phase is Phase.LOBBY
        and host is not None
        and (isinstance(what, c.NoteHost) or decision.moved == host or before.host != host)
    )


def _depends_on_the_deadline(state: State, move: c.Move) -> bool:
    # Other moves may run inside a transaction. On SQLite, waiting there would block the very heartbeat that is awaited.
    return state.phase is not Phase.LOBBY and not isinstance(move, c.Leave | c.ChangeSetup)
