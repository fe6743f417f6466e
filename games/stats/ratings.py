from collections.abc import Mapping
from uuid import UUID

from openskill.models import PlackettLuce

from games.models import Outcome, Rating

_RANKS = {Outcome.WON: 0.0, Outcome.SAFE: 1.0, Outcome.LOST: 2.0}
_model = PlackettLuce()


def rate(ratings: dict[UUID, Rating], outcomes: Mapping[UUID, Outcome]) -> None:
    """Moves or begins the ratings of one game's players, given in seat order. The winner ranks first."""
    for player_id in outcomes.keys() - ratings.keys():
        ratings[player_id] = Rating(player_id=player_id, mu=_model.mu, sigma=_model.sigma, games=0)
    theirs = [ratings[player_id] for player_id in outcomes]
    teams = [[_model.rating(rating.mu, rating.sigma)] for rating in theirs]
    for rating, (rated,) in zip(theirs, _model.rate(teams, [_RANKS[each] for each in outcomes.values()]), strict=True):
        rating.mu, rating.sigma = rated.mu, rated.sigma
        rating.value = rated.ordinal(alpha=200 / _model.sigma, target=1500)  # a newcomer's uncertainty is 200 points
        rating.games += 1
