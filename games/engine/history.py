"""Keeps the rows that histories and analysts read in step with the events."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from django.db.models import Model

from games.engine.follow_ups import StoredEvent, follows
from games.models import Agreement, Ban, Hand, Pass, Punishment, Reaction, Result, Seat
from games.rules import events as e
from games.rules.punishment import tally
from games.rules.state import PunishmentStatus, State
from games.rules.visibility import event_view
from games.stats.counting import copy_punishment_status, count_games, note_guests
from vatra_service.db import sql
from vatra_service.db.compiled import Among, CompiledQuery

_seats = CompiledQuery(lambda: Seat.objects.filter(Among("game")).values_list("game_id", "number", "id"))


def new_rows(game_id: str, logged: e.LoggedEvent, state: State, at: datetime) -> Iterator[tuple[type[Model], sql.Row]]:
    """The rows that an event only adds, which are stored in the game's own statement."""
    match event := logged.event:
        case e.Passed() | e.Refused():
            row = {"hand_id": Hand.id_of(game_id, state.current_hand.number), "seq": logged.seq, "at": at}
            row |= {"giver": event.giver, "receiver": event.receiver, "card": event.card, "auto": event.auto}
            yield Pass, row | {"refused": isinstance(event, e.Refused)}
        case e.TableOpened() | e.SetupChanged() | e.TermsAgreed() if player_id := _who_agreed(logged, state):
            row = {"game_id": game_id, "player_id": player_id, "terms_id": state.setup.terms_id}
            yield Agreement, row | {"revision": state.revision, "agreed_at": at}
        case e.Dealt():
            row = {"id": Hand.id_of(game_id, event.hand), "game_id": game_id, "number": event.hand}
            yield Hand, row | {"dealer": event.dealer, "deal": event.cards, "dealt_at": at}
        case e.HandEnded():
            hand_id = Hand.id_of(game_id, event.hand)
            yield Result, {"hand_id": hand_id, "winner": event.winner, "loser": event.loser, "reason": event.reason}
            second_callers = {slam.seat for slam in state.current_fire.slams if slam.by_fire}
            reports = {slam.seat: slam.reported_ms for slam in state.current_fire.slams}
            for each in event.reactions:
                row = {"result_id": hand_id, "seat": each.seat, "ms": each.ms, "elapsed_ms": each.elapsed_ms}
                row |= {"server_delay_ms": each.server_delay_ms, "reported_ms": reports.get(each.seat)}
                yield Reaction, row | {"by_fire": each.seat in second_callers}


def _who_agreed(logged: e.LoggedEvent, state: State) -> str | None:
    """A host agrees by setting the terms. An organiser does not, as they need not be playing."""
    event = logged.event
    if isinstance(event, e.TableOpened):
        return event.player_id if event.agreed else None
    seat = event.seat if isinstance(event, e.TermsAgreed) else None if logged.by_organiser else state.host
    return None if seat is None else state.seat(seat).player_id


@follows(e.TableOpened, e.PlayerJoined, e.PlayerLeft, e.PlayerBanned, e.PlayerExcused, e.GameStarted)
def keep_seats(events: list[StoredEvent]) -> None:
    for arriving, run in groupby(events, lambda each: isinstance(each.event, e.TableOpened | e.PlayerJoined)):
        if arriving:
            sql.insert(Seat, [row for each in run for row in _new_seat(each.game_id, each.event)])
        else:
            _free_and_close_up(list(run))


def _new_seat(game_id: str, event: e.AnyEvent) -> Iterator[sql.Row]:
    joined = event_view(event, seat=None)  # a table's opening shows as its host's arrival, if it has one
    if isinstance(joined, e.PlayerJoined):
        yield {"game_id": game_id, "number": joined.seat, "player_id": joined.player_id, "bot": joined.bot or ""}


def _free_and_close_up(events: list[StoredEvent]) -> None:
    for game_id, event, state, _ in events:
        if isinstance(event, e.PlayerLeft | e.PlayerExcused) and _is_still_theirs(state, event):
            sql.update(Seat, {"game_id": game_id, "number": event.seat}, {"left": True})
        elif isinstance(event, e.PlayerLeft | e.PlayerBanned):
            Seat.objects.filter(game__pk=game_id, number=event.seat).delete()
        else:
            for number, (_game, old_number, seat_id) in enumerate(sorted(_seats([game_id]))):
                if old_number != number:
                    sql.update(Seat, {"id": seat_id}, {"number": number})


def _is_still_theirs(state: State, left: e.PlayerLeft | e.PlayerExcused) -> bool:
    """After the start a seat stays. The state's phase does not tell, as freeing seats can be a part of starting."""
    return state.seat_of(left.player_id) is not None


@follows(e.TableOpened, e.PlayerBanned)
def record_bans(events: list[StoredEvent]) -> None:
    rows = [{"player_id": each, "game_id": game_id} for game_id, _, state, _ in events for each in state.banned]
    sql.insert(Ban, rows, ignore_conflicts=True)


@follows(e.HandEnded, e.HandVoided)
def end_hands(events: list[StoredEvent]) -> None:
    for game_id, event, _, at in events:
        assert isinstance(event, e.HandEnded | e.HandVoided)
        reason = event.reason if isinstance(event, e.HandVoided) else ""
        sql.update(Hand, {"id": Hand.id_of(game_id, event.hand)}, {"ended_at": at, "void_reason": reason})


@follows(e.GameFinished)
def record_punishments(events: list[StoredEvent]) -> None:
    seat_ids = {(str(game), number): seat_id for game, number, seat_id in _seats(each.game_id for each in events)}
    rows = []
    for game_id, _, state, at in events:
        drawn = state.current_punishment
        rows.append(
            {"game_id": game_id, "terms_id": state.setup.terms_id, "status": PunishmentStatus.OWED, "created_at": at}
            | {"winner_id": seat_ids[game_id, drawn.winner], "loser_id": seat_ids[game_id, drawn.loser]}
            | {"commitment": drawn.commitment, "salt": drawn.salt, "deck": drawn.deck, "named": drawn.named}
            | {suit.value: count for suit, count in tally(drawn).items()}
        )
    sql.insert(Punishment, rows)


@follows(e.GameStarted, e.GameFinished)
def count_in_statistics(events: list[StoredEvent]) -> None:
    if started := [each.game_id for each in events if isinstance(each.event, e.GameStarted)]:
        note_guests(started)
    if finished := [each for each in events if isinstance(each.event, e.GameFinished)]:
        count_games([(game_id, state, at) for game_id, _, state, at in finished])


@follows(e.PunishmentSettled, e.PunishmentReopened)
def settle_punishments(events: list[StoredEvent]) -> None:
    for game_id, _, state, at in events:
        status = state.current_punishment.status
        settled_at = None if status is PunishmentStatus.OWED else at
        sql.update(Punishment, {"game_id": game_id}, {"status": status, "settled_at": settled_at})
        copy_punishment_status(game_id, state)
