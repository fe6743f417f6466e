"""Notes what changes the points of seasons: a game, or who has a place in them."""

from typing import Any

from games.engine.follow_ups import StoredEvent, follows
from games.rules import events as e
from games.stats import points_changes
from players.models import Player


@follows(e.GameStarted, e.GameFinished, e.GameAborted)
def note_games(events: list[StoredEvent]) -> None:
    points_changes.note_games({each.game_id for each in events if _may_give_points(each)})


def _may_give_points(stored: StoredEvent) -> bool:
    """In a tournament, a lobby that is called off gives points too, once another table of its round has started."""
    state = stored.state
    if state.tournament:
        return True
    return not isinstance(stored.event, e.GameStarted) and bool(state.hand) and len(state.people) == len(state.seats)


def note_player(player: Player, **signal: Any) -> None:
    points_changes.note_player(player.pk)
