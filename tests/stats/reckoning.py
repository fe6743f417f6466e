"""Works the figures out from what the API says of each game, with none of the server's counting."""

from collections import Counter
from statistics import mean

import pytest
from openskill.models import PlackettLuce

from games.models import Appearance, FinishCount, Game, Rating, Rivalry, Statistics

COUNTED = (Statistics, Rating, Rivalry, Appearance, FinishCount)
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}


def read_games(api, order):
    """The views of the finished games, each with its ended hands."""
    games = []
    for game_id, code in Game.objects.order_by(order).values_list("id", "code"):
        if (view := api.get(f"/games/{game_id}?code={code}").ok)["phase"] == "finished":
            games.append(view | {"hands": api.everything(f"/games/{game_id}/hands?code={code}")})
    return games


def people(game):
    return {seat["player_id"]: seat["seat"] for seat in game["seats"] if not seat["bot"]}


def has_bots(game):
    return any(seat["bot"] for seat in game["seats"])


def outcome(game, player_id):
    roles = {game["punishment"]["winner"]: "won", game["punishment"]["loser"]: "lost"}
    return roles.get(people(game)[player_id], "safe")


def totals(games, player_id, second_fires=()):
    """`second_fires` holds (game, hand, player), as no result says which slams were Fire calls."""
    games = [game for game in games if player_id in people(game)]
    outcomes = [outcome(game, player_id) for game in games]
    hands = [(game["id"], hand, people(game)[player_id]) for game in games for hand in game["hands"]]
    slams = [
        reaction
        for game_id, hand, seat in hands
        if hand["result"] and (game_id, hand["number"], player_id) not in second_fires
        for reaction in hand["result"]["reactions"]
        if reaction["seat"] == seat and reaction["elapsed_ms"] is not None
    ]
    times, counted = ([slam[name] for slam in slams] for name in ("elapsed_ms", "ms"))
    lost = [game for game in games if outcome(game, player_id) == "lost"]
    drawn = Counter(card[-1] for game in lost for card in game["punishment"]["revealed"][:-1])
    return {
        "games": len(games),
        "wins": outcomes.count("won"),
        "losses": len(lost),
        "loss_rate": pytest.approx(len(lost) / len(games)) if games else None,
        "safe_streak": [*reversed(outcomes), "lost"].index("lost"),
        "hands": len(hands),
        "fires": sum(hand["result"]["winner"] == seat for _, hand, seat in hands if hand["result"]),
        "passes": sum(row["from"] == seat and not row["refused"] for _, hand, seat in hands for row in hand["passes"]),
        "best_reaction_ms": min(times, default=None),
        "mean_reaction_ms": round(mean(times)) if times else None,
        "best_counted_ms": min(counted, default=None),
        "mean_counted_ms": round(mean(counted)) if counted else None,
        "penalties_received": {suit: drawn[letter] for letter, suit in SUITS.items()},
    }


def rating_histories(games, guests=()):
    """Each player's rating after each of their rated games, oldest first."""
    model, skills, histories = PlackettLuce(), {}, {}
    for game in games:
        if has_bots(game) or people(game).keys() & guests:
            continue
        teams = [[skills.get(player_id) or model.rating()] for player_id in people(game)]
        ranks = [["won", "safe", "lost"].index(outcome(game, player_id)) for player_id in people(game)]
        for player_id, (skill,) in zip(people(game), model.rate(teams, ranks=ranks), strict=True):
            skills[player_id] = skill
            histories.setdefault(player_id, []).append(round(1500 + 24 * (skill.mu - 3 * skill.sigma)))
    return histories


def opponents(games, player_id):
    met = {}
    for game in (game for game in games if player_id in people(game)):
        for other in people(game).keys() - {player_id}:
            met.setdefault(other, []).append((outcome(game, player_id), outcome(game, other)))
    return {
        other: (len(pairs), pairs.count(("won", "lost")), pairs.count(("lost", "won"))) for other, pairs in met.items()
    }


def served_opponents(caller, username):
    records = caller.everything(f"/players/{username}/opponents?limit=4")
    return {each["opponent"]["id"]: (each["games"], each["wins"], each["losses"]) for each in records}


def stored_figures():
    """Every counted row, without the ids that a rebuild may change and the status that settling does."""
    left_out = ("id", "punishment_status")
    return {
        model.__name__: Counter(
            model.objects.values_list(*(field.attname for field in model._meta.fields if field.name not in left_out))
        )
        for model in COUNTED
    }
