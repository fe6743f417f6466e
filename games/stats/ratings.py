from collections.abc import Sequence
from uuid import UUID

from openskill.models import PlackettLuce

from games.models import Outcome, Rating

_RANKS = {Outcome.WON: 0.0, Outcome.SAFE: 1.0, Outcome.LOST: 2.0}
_model = PlackettLuce()


def newcomer(player_id: UUID) -> Rating:
    return Rating(player_id=player_id, mu=_model.mu, sigma=_model.sigma, games=0)


def rate(ratings: Sequence[Rating], outcomes: Sequence[Outcome]) -> None:
    """Moves the ratings of one game's players: the winner above everyone else, and the loser below."""
    teams = [[_model.rating(rating.mu, rating.sigma)] for rating in ratings]
    for rating, (rated,) in zip(ratings, _model.rate(teams, [_RANKS[each] for each in outcomes]), strict=True):
        rating.mu, rating.sigma = rated.mu, rated.sigma
        rating.value = rated.ordinal(alpha=200 / _model.sigma, target=1500)  # a newcomer's uncertainty is 200 points
        rating.games += 1
