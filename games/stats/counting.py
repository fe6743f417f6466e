from datetime import datetime
from uuid import UUID

from games.models import Appearance, Finish
from games.rules.state import State
from games.stats.ledger import Ledger, save_appearances
from games.stats.summaries import summarise
from players.models import Player


def count_game(game_id: str, state: State, at: datetime) -> None:
    """Called once for a game, in the transaction that finishes it."""
    player_ids = [UUID(seat.player_id) for seat in state.seats if seat.player_id]
    ledger = Ledger.locked_for(player_ids)
    had_bots = len(player_ids) < len(state.seats)
    rated = not had_bots and not Player.objects.filter(pk__in=player_ids, guest=True).exists()
    # Numbered under the players' locks, so that the order of finishing is the order in which ratings moved.
    finish = Finish.objects.create(game_id=UUID(game_id), finished_at=at, had_bots=had_bots, rated=rated)
    save_appearances(ledger.add(*summarise([finish])))
    ledger.save()


def copy_punishment_status(game_id: str, state: State) -> None:
    punishment = state.current_punishment
    people = [state.seat(seat).player_id for seat in (punishment.winner, punishment.loser)]
    lines = Appearance.objects.filter(player__in=filter(None, people), finish__game__pk=game_id)
    lines.update(punishment_status=punishment.status)
