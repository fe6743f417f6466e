from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from games.models import Appearance, Finish
from games.rules.state import State
from games.stats.ledger import Ledger, save_appearances
from games.stats.summaries import summarise
from players.models import Player
from vatra_service.common import sql
from vatra_service.common.compiled import Among, CompiledQuery

_kinds = CompiledQuery(lambda: Player.objects.filter(Among("pk")).values_list("id", "guest", "automated"))
_finishes = CompiledQuery(lambda: Finish.objects.filter(Among("game")).order_by("pk"))


def count_games(games: Sequence[tuple[str, State, datetime]]) -> None:
    """Called once for a game, in the transaction that finishes it."""
    everyone = {player_id for _, state, _ in games for player_id in _people(state)}
    ledger = Ledger.locked_for(everyone)
    kinds = _kinds(everyone)
    guests = {player_id for player_id, guest, _ in kinds if guest}
    programs = {player_id for player_id, _, automated in kinds if automated}
    rows = []
    for game_id, state, at in games:
        had_bots = len(_people(state)) < len(state.seats) or not programs.isdisjoint(_people(state))
        rated = state.options.rated and not had_bots and guests.isdisjoint(_people(state))
        rows.append({"game_id": game_id, "finished_at": at, "had_bots": had_bots, "rated": rated})
    # Numbered under the players' locks, so that the order of finishing is the order in which ratings moved.
    sql.insert(Finish, rows)
    finishes = _finishes.instances(game_id for game_id, _, _ in games)
    save_appearances([appearance for game in summarise(finishes) for appearance in ledger.add(game)])
    ledger.save()


def copy_punishment_status(game_id: str, state: State) -> None:
    punishment = state.current_punishment
    for finish in _finishes.instances([game_id]):
        for seat in (punishment.winner, punishment.loser):
            if player_id := state.seat(seat).player_id:
                line = {"player_id": player_id, "finish_id": finish.pk}
                sql.update(Appearance, line, {"punishment_status": punishment.status})


def _people(state: State) -> list[UUID]:
    return [UUID(seat.player_id) for seat in state.seats if seat.player_id]
