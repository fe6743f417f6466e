"""A player's totals, ratings and records against opponents, as the API shows them."""

from games.models import Appearance, Rating, Rivalry, Statistics
from games.rules.shown import Tally
from games.rules.values import Timestamp, Uuid, Value
from games.stats import histories
from players.api.shapes import PlayerView, player_view
from players.models import Player
from vatra_service.api.shapes import Shape, timestamp


class Stats(Shape, frozen=True):
    """A player's totals over their finished games, private ones too.

    - `games`: those in which they had a seat, even if they left it.
    - `wins`, `losses`: those in which they were the punishment's winner, or its loser.
    - `loss_rate`: `losses / games`, or null with no games.
    - `safe_streak`: games since their last loss.
    - `hands`: ended hands, void ones included. `fires`: the hands that they won.
    - `passes`: cards that moved from their seat. A refused offer is not one.
    - `best_counted_ms`, `mean_counted_ms`: of the times that decided races, without missed slams and second Fire calls.
      Null without data.
    - `best_reaction_ms`, `mean_reaction_ms`: the same of `elapsed_ms`, which includes the connection's lag.
    - `penalties_received`: penalties drawn, by suit, forgiven ones included.
    - `rating`: null until their first rated game. `rank`: null for someone who is not on the leaderboard.
    """

    games: int
    wins: int
    losses: int
    loss_rate: float | None
    safe_streak: int
    hands: int
    fires: int
    passes: int
    best_reaction_ms: int | None
    mean_reaction_ms: int | None
    best_counted_ms: int | None
    mean_counted_ms: int | None
    penalties_received: Tally
    rating: int | None
    rank: int | None


class OpponentRecord(Shape, frozen=True):
    """Of their `games` together, the player won `wins` that the opponent lost, and lost `losses` to the opponent."""

    opponent: PlayerView
    games: int
    wins: int
    losses: int


class RatingPoint(Value, frozen=True):
    """A rating is `1500 + 24 * (mu - 3 * sigma)`, rounded, in the Plackett-Luce model of openskill."""

    game: Uuid
    at: Timestamp
    rating: int


def stats_of(player: Player, with_bots: bool) -> Stats:
    totals = player.statistics.filter(with_bots=with_bots).first() or Statistics()
    rating = Rating.objects.filter(player=player).first()
    return Stats(
        games=totals.games,
        wins=totals.wins,
        losses=totals.losses,
        loss_rate=totals.loss_rate,
        safe_streak=totals.safe_streak,
        hands=totals.hands,
        fires=totals.fires,
        passes=totals.passes,
        best_reaction_ms=totals.best_reaction_ms,
        mean_reaction_ms=totals.mean_reaction_ms,
        best_counted_ms=totals.best_counted_ms,
        mean_counted_ms=totals.mean_counted_ms,
        penalties_received=Tally(**totals.penalties_received),
        rating=round(rating.value) if rating else None,
        rank=histories.ranks_of([rating])[0] if rating and player.is_active else None,
    )


def opponent_records(records: list[Rivalry]) -> list[OpponentRecord]:
    return [OpponentRecord(player_view(each.opponent), each.games, each.wins, each.losses) for each in records]


def rating_points(games: list[Appearance]) -> list[RatingPoint]:
    return [RatingPoint(str(game.game_id), timestamp(game.finished_at), round(game.rating or 0)) for game in games]
