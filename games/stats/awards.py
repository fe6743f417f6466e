"""What the table of a tournament or a circle awards each person when its game ends."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from games.models import Finish, Outcome
from games.rules.state import Phase, State
from games.stats.summaries import summarise


class Award(NamedTuple):
    outcome: Outcome
    slams: int = 0
    counted_ms: int = 0


def awards(ended: Mapping[str, State]) -> dict[str, dict[str, Award]]:
    """By game and then by player. An aborted game gives a point to each who had agreed and was still playing."""
    aborted = {game_id: state for game_id, state in ended.items() if state.phase is Phase.ABORTED}
    return _of_finished(ended.keys() - aborted.keys()) | {
        game_id: {
            str(seat.player_id): Award(Outcome.SAFE) for seat in state.people if seat.agreed and not seat.autopilot
        }
        for game_id, state in aborted.items()
    }


def _of_finished(game_ids: Collection[str]) -> dict[str, dict[str, Award]]:
    return {
        str(game.finish.game_id): {
            str(each.player_id): Award(each.outcome, len(each.slams), each.counted_ms) for each in game.participations
        }
        for game in summarise(list(Finish.objects.filter(game__pk__in=game_ids)))
    }
