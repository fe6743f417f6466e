from collections.abc import Collection

from games.models import Game, Seat
from games.models.choices import among
from games.rules.state import UNFINISHED
from vatra_service.db.compiled import Among, CompiledQuery

_seated = CompiledQuery(
    lambda: Seat.objects.filter(Among("player"), among("game__phase", UNFINISHED)).values_list("player_id", "game_id")
)
_organising = CompiledQuery(
    lambda: Game.objects.unfinished().filter(Among("organiser")).values_list("organiser_id", "id")
)


def unfinished_games_of(player_ids: Collection[str]) -> set[tuple[str, str]]:
    """Pairs of a player and a game that they sit in or organise."""
    return {(str(player_id), str(game_id)) for player_id, game_id in _seated(player_ids) + _organising(player_ids)}
