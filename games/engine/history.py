"""Keeps the rows that histories and analysts read in step with the events, in the same transaction."""

from datetime import datetime

from games.models import Agreement, Game, Hand, Punishment, Reaction, Result, Seat
from games.rules import events as e
from games.rules.decision import Decision
from games.rules.punishment import tally
from games.rules.state import PunishmentStatus, State
from games.stats.counting import copy_punishment_status, count_game
from vatra_service.common.clock import to_datetime

_LEAVES_NO_MARK = (e.Passed, e.Offered, e.Refused, e.FireCalled, e.SlamTimed, e.AutopilotChanged, e.CardRevealed)


def has_work(decision: Decision) -> bool:
    """Most moves need no more rows than every write stores."""
    return not all(isinstance(entry.event, _LEAVES_NO_MARK) for entry in decision.entries)


def record(game_id: str, decision: Decision) -> None:
    for entry in decision.entries:
        _record(game_id, entry.event, decision.state, to_datetime(entry.at))


def _record(game_id: str, event: e.AnyEvent, state: State, at: datetime) -> None:
    game, seats = Game.objects.filter(pk=game_id), Seat.objects.filter(game__pk=game_id)
    match event:
        case e.TableOpened():
            seats.create(game_id=game_id, number=0, player_id=event.player_id)
            _agreement(game_id, state, 0, at)
        case e.PlayerJoined():
            seats.create(game_id=game_id, number=event.seat, player_id=event.player_id, bot=event.bot or "")
        case e.PlayerLeft() if state.hand:
            seats.filter(number=event.seat).update(left=True)
        case e.PlayerLeft() | e.PlayerBanned():
            seats.filter(number=event.seat).delete()
        case e.SetupChanged():
            game.update(visibility=event.setup.visibility, terms=event.setup.terms_id)
            assert state.host is not None
            _agreement(game_id, state, state.host, at)
        case e.TermsAgreed():
            _agreement(game_id, state, event.seat, at)
        case e.GameStarted():
            for number, seat in enumerate(seats.order_by("number")):
                if seat.number != number:
                    seats.filter(pk=seat.pk).update(number=number)
        case e.Dealt():
            hand_id = Hand.id_of(game_id, event.hand)
            Hand.objects.create(
                id=hand_id, game_id=game_id, number=event.hand, dealer=event.dealer, deal=event.cards, dealt_at=at
            )
        case e.HandEnded() | e.HandVoided():
            Hand.objects.filter(pk=Hand.id_of(game_id, event.hand)).update(ended_at=at)
            if isinstance(event, e.HandEnded):
                _result(game_id, event, state)
        case e.GameFinished():
            _punishment(game_id, state, at)
            count_game(game_id, state, at)
        case e.PunishmentSettled() | e.PunishmentReopened():
            status = state.current_punishment.status
            settled_at = None if status is PunishmentStatus.OWED else at
            Punishment.objects.filter(game__pk=game_id).update(status=status, settled_at=settled_at)
            copy_punishment_status(game_id, state)
        case e.RematchCreated():
            game.update(rematch=event.game)


def _agreement(game_id: str, state: State, seat: int, at: datetime) -> None:
    agreement = Agreement(
        game_id=game_id,
        player_id=str(state.seat(seat).player_id),
        terms_id=state.setup.terms_id,
        revision=state.revision,
        agreed_at=at,
    )
    # Someone who left and came back may agree to one revision twice. The first time stands.
    Agreement.objects.bulk_create([agreement], ignore_conflicts=True)


def _result(game_id: str, ended: e.HandEnded, state: State) -> None:
    result = Result.objects.create(
        hand_id=Hand.id_of(game_id, ended.hand), winner=ended.winner, loser=ended.loser, reason=ended.reason
    )
    second_callers = {slam.seat for slam in state.current_fire.slams if slam.by_fire}
    Reaction.objects.bulk_create(
        Reaction(
            result=result, seat=each.seat, ms=each.ms, elapsed_ms=each.elapsed_ms, by_fire=each.seat in second_callers
        )
        for each in ended.reactions
    )


def _punishment(game_id: str, state: State, at: datetime) -> None:
    drawn = state.current_punishment
    seat_ids = dict(Seat.objects.filter(game__pk=game_id).values_list("number", "id"))
    assert drawn.named is not None
    Punishment.objects.create(
        game_id=game_id,
        terms_id=state.setup.terms_id,
        winner_id=seat_ids[drawn.winner],
        loser_id=seat_ids[drawn.loser],
        commitment=drawn.commitment,
        salt=drawn.salt,
        deck=drawn.deck,
        named=drawn.named,
        status=PunishmentStatus.OWED,
        created_at=at,
        **{suit.value: count for suit, count in tally(drawn).items()},
    )
