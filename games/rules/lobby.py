from itertools import count

from games.rules import events as e
from games.rules import hands
from games.rules.decision import Decision
from games.rules.legal import is_the_hosts_own, may_take_over, phase_objection
from games.rules.options import BotLevel, Setup, Visibility
from games.rules.refusals import Case, Refusal, Why
from games.rules.state import OVER, AbortReason, Phase, State


def join(decision: Decision, player_id: str, agrees_to: int | None, invited: bool) -> None:
    state = decision.state
    seat = state.seat_of(player_id)
    if seat is None:
        if not invited and state.setup.visibility is Visibility.PRIVATE:
            raise Refusal(Why.NOT_FOUND, case=Case.PRIVATE)
        if state.tournament:
            raise Refusal(Why.NOT_ALLOWED, case=Case.TOURNAMENT)
        if player_id in state.banned:
            raise Refusal(Why.NOT_ALLOWED, case=Case.BANNED)
        if state.phase is not Phase.LOBBY:
            raise Refusal(Why.WRONG_PHASE, case=Case.OVER if state.phase in OVER else Case.STARTED)
        if state.quick and 0 < state.starts_at <= decision.occasion.arrived_at:  # or newcomers could hold it for ever
            raise Refusal(Why.WRONG_PHASE, case=Case.STARTING)
        seat = _lowest_free_seat(state)
        decision.record(e.PlayerJoined(seat, player_id, bot=None))
    if agrees_to == state.revision and state.phase is Phase.LOBBY:
        agree(decision, seat, agrees_to)


def take_over(decision: Decision, player_id: str) -> None:
    state, occasion = decision.state, decision.occasion
    seat = state.seat_of(player_id)
    if seat is None:
        raise Refusal(Why.NOT_SEATED)
    if refusal := phase_objection(state, {Phase.LOBBY}):
        raise refusal
    if may_take_over(state, seat, occasion.arrived_at - occasion.host_seen_at):
        decision.record(e.HostChanged(seat))
    elif seat != state.host and not is_the_hosts_own(state):
        raise Refusal(Why.NOT_ALLOWED, case=Case.NO_TAKING_OVER)
    elif seat != state.host:
        raise Refusal(Why.HOST_IS_HERE)


def seat_player(decision: Decision, player_id: str) -> None:
    decision.record(e.PlayerJoined(_lowest_free_seat(decision.state), player_id, bot=None))


def give_seat_back(decision: Decision, player_id: str, agreed: bool) -> None:
    state = decision.state
    if state.phase is Phase.LOBBY and state.seat_of(player_id) is None and player_id not in state.banned:
        seat = _lowest_free_seat(state)
        decision.record(e.PlayerJoined(seat, player_id, bot=None))
        if agreed:
            agree(decision, seat, state.revision)


def add_bot(decision: Decision, level: BotLevel, from_seat: int = 0) -> None:
    decision.record(e.PlayerJoined(_lowest_free_seat(decision.state, from_seat), player_id=None, bot=level))


def remove_bot(decision: Decision, number: int) -> None:
    if not any(seat.number == number and seat.bot for seat in decision.state.seats):
        raise Refusal(Why.NOT_FOUND, case=Case.NO_SUCH_BOT)
    decision.record(e.PlayerLeft(number, player_id=None))


def remove_player(decision: Decision, player_id: str, ban: bool) -> None:
    seat = decision.state.seat_of(player_id)
    if seat is None:
        raise Refusal(Why.NOT_FOUND, case=Case.NO_SUCH_PLAYER)
    if seat == decision.moved or (decision.by_organiser and decision.state.is_organiser(player_id)):
        raise Refusal(Why.NOT_ALLOWED, case=Case.REMOVING_YOURSELF)
    hosted = seat == decision.state.host
    decision.record(e.PlayerBanned(seat, player_id) if ban else e.PlayerLeft(seat, player_id))
    if hosted:
        hand_the_table_on(decision)
    if hosted and not decision.state.people:
        decision.record(e.GameAborted(AbortReason.ABANDONED))


def hand_the_table_on(decision: Decision) -> None:
    if people := decision.state.people:
        decision.record(e.HostChanged(min(people, key=lambda person: person.joined_seq).number))


def start(decision: Decision) -> None:
    decision.record(e.GameStarted())
    hands.deal(decision)


def change_setup(decision: Decision, setup: Setup) -> None:
    state = decision.state
    if setup.options.max_players < len(state.seats):
        raise Refusal(Why.TABLE_TOO_SMALL, taken=len(state.seats))
    if setup != state.setup:
        decision.record(e.SetupChanged(state.revision + 1, setup))


def agree(decision: Decision, seat: int, revision: int) -> None:
    state = decision.state
    if revision != state.revision:
        raise Refusal(Why.TERMS_CHANGED, revision=state.revision)
    if not state.seat(seat).agreed:
        decision.record(e.TermsAgreed(seat, revision))


def _lowest_free_seat(state: State, start: int = 0) -> int:
    if len(state.seats) >= state.options.max_players:
        raise Refusal(Why.TABLE_FULL, taken=len(state.seats))
    taken = {seat.number for seat in state.seats}
    return next(number for number in count(start) if number not in taken)
