"""The way into the rules: a state and a command give a `Decision`, or raise a `Refusal`."""

from games.rules import absence, lobby, passing, punishment, race, unhosted
from games.rules import commands as c
from games.rules import events as e
from games.rules.clocks import overtime_ms
from games.rules.decision import Decision, Occasion
from games.rules.evolve import replay
from games.rules.legal import objection, organiser_objection, phase_objection
from games.rules.refusals import Case, Refusal, Why
from games.rules.state import UNFINISHED, AbortReason, Phase, State


def open_table(opened: e.TableOpened, occasion: Occasion) -> Decision:
    first = e.LoggedEvent(1, occasion.now, opened)
    decision = Decision(replay([first]), occasion)
    decision.events.append(first)
    return decision


def decide_move(state: State, seat: int, move: c.Move, occasion: Occasion) -> Decision:
    if refusal := objection(state, seat, move.action, occasion.arrived_at - overtime_ms(state, occasion.trouble)):
        raise refusal
    decision = Decision(state, occasion, moved=seat)
    if not isinstance(move, c.Leave):
        absence.take_seat_back(decision, seat)
    _make(decision, seat, move)
    absence.stop_if_abandoned(decision)
    return decision


def decide_for_organiser(state: State, move: c.Move, occasion: Occasion) -> Decision:
    if refusal := organiser_objection(state, move.action):
        raise refusal
    decision = Decision(state, occasion, by_organiser=True)
    _arrange(decision, move)
    return decision


def decide_order(state: State, order: c.Order, occasion: Occasion) -> Decision:
    decision = Decision(state, occasion)
    _carry_out(decision, order)
    absence.stop_if_abandoned(decision)
    return decision


def _make(decision: Decision, seat: int, move: c.Move) -> None:
    match move:
        case c.PassCard():
            passing.pass_card(decision, move.card)
        case c.Accept():
            passing.accept(decision)
        case c.Refuse():
            passing.refuse(decision)
        case c.CallFire():
            race.call_fire(decision, seat)
        case c.SlamTable():
            race.slam(decision, seat, move.fire_id, move.reaction_ms)
        case c.NameCard():
            punishment.name_card(decision, move.card)
        case c.Reveal():
            punishment.reveal(decision, move.all)
        case c.Settle():
            punishment.settle(decision, move.status)
        case c.Agree():
            lobby.agree(decision, seat, move.revision)
        case c.Leave():
            absence.leave(decision, seat)
        case c.LinkRematch():
            decision.record(e.RematchCreated(move.game_id))
        case c.Resume():
            pass  # any accepted move has taken the seat back
        case _:
            _arrange(decision, move)


def _arrange(decision: Decision, move: c.Move) -> None:
    match move:
        case c.ChangeSetup() | c.AddBot() if decision.state.tournament:
            raise Refusal(Why.NOT_ALLOWED, case=Case.TOURNAMENT)
        case c.Start() if decision.state.tournament:
            unhosted.start_with_those_present(decision)
        case c.ChangeSetup():
            lobby.change_setup(decision, move.setup)
        case c.AddBot():
            lobby.add_bot(decision, move.level)
        case c.RemoveBot():
            lobby.remove_bot(decision, move.seat)
        case c.RemovePlayer():
            lobby.remove_player(decision, move.player_id, move.ban)
        case c.Start():
            lobby.start(decision)
        case c.CallOff():
            decision.record(e.GameAborted(AbortReason.ABANDONED))
        case _:
            raise TypeError(move)


def _carry_out(decision: Decision, order: c.Order) -> None:
    match order:
        case c.Join():
            lobby.join(decision, order.player_id, order.agrees_to, order.invited)
        case c.TakeOver():
            lobby.take_over(decision, order.player_id)
        case c.FreeSeat():
            if decision.state.phase is Phase.LOBBY and (seat := decision.state.seat_of(order.player_id)) is not None:
                absence.leave(decision, seat)
        case c.GiveSeatBack():
            lobby.give_seat_back(decision, order.player_id, order.agreed)
        case c.StartByItself():
            unhosted.start_by_itself(decision)
        case c.NoteHost() | c.NoteRequest():
            pass  # no part of the game: the engine keeps the time, and the key
        case c.Excuse():
            absence.excuse(decision, order.player_id)
        case c.Expire() | c.RestartClock() | c.NoteClockStep() | c.Abort() if refusal := phase_objection(
            decision.state, UNFINISHED
        ):
            raise refusal
        case c.Expire():
            absence.expire(decision)
        case c.Autopilot():
            absence.move_for_awaited_seat(decision)
        case c.NoteClockStep() if decision.state.phase is Phase.REACTING:
            race.call_off(decision)
        case c.RestartClock() | c.NoteClockStep():
            decision.record(e.ClockRestarted())
        case c.Abort():
            decision.record(e.GameAborted(AbortReason.STAFF))
        case c.SettleByStaff():
            punishment.settle(decision, order.status)
        case c.ReopenPunishment():
            punishment.reopen(decision)
        case c.NoteRematch():
            decision.record(e.RematchCreated(order.game_id))
        case c.NoteRedaction():
            decision.record(e.TermsRedacted())
        case c.NoteRename():
            if (seat := decision.state.seat_of(order.player_id)) is not None:
                decision.record(e.PlayerRenamed(seat, order.new_display_name))
        case _:
            raise TypeError(order)
