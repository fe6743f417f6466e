from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from games.models import Appearance, Finish, Game, Seat
from games.rules.state import State
from games.stats.ledger import Ledger, save_appearances
from games.stats.summaries import summarise
from players.models import Player
from vatra_service.db import sql
from vatra_service.db.compiled import Among, CompiledQuery

_programs = CompiledQuery(lambda: Player.objects.filter(Among("pk"), automated=True).values_list("id"))
_seating_guests = CompiledQuery(lambda: Seat.objects.filter(Among("game"), player__guest=True).values_list("game_id"))
_dealt_to_guests = CompiledQuery(lambda: Game.objects.filter(Among("pk"), dealt_to_guests=True).values_list("id"))
_finishes = CompiledQuery(lambda: Finish.objects.filter(Among("game")).order_by("pk"))


def note_guests(started: Sequence[str]) -> None:
    """Marks games with guests as unrated at the first deal. Otherwise a guest could register only when winning."""
    if game_ids := {game_id for (game_id,) in _seating_guests(started)}:
        Game.objects.filter(pk__in=game_ids).update(dealt_to_guests=True)


def count_games(games: Sequence[tuple[str, State, datetime]]) -> None:
    """Called once for a game, in the transaction that finishes it."""
    everyone = {player_id for _, state, _ in games for player_id in _people(state)}
    ledger = Ledger.locked_for(everyone)
    programs = {player_id for (player_id,) in _programs(everyone)}
    with_guests = {str(game_id) for (game_id,) in _dealt_to_guests(game_id for game_id, _, _ in games)}
    rows = []
    for game_id, state, at in games:
        had_bots = len(_people(state)) < len(state.seats) or not programs.isdisjoint(_people(state))
        rated = state.options.rated and not had_bots and game_id not in with_guests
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
