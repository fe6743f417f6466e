#!/usr/bin/env python3
"""How often does the player who goes first call Fire? Reads an export of games with pandas.

vatra export_games > games.ndjson
python examples/first_player.py games.ndjson
"""

import argparse
from pathlib import Path

import pandas as pd

Z = 1.96  # for a 95% interval


def hands_in(games: pd.DataFrame) -> pd.DataFrame:
    """A row for each hand that someone won, except in games that staff have struck. A void hand has no result."""
    return pd.DataFrame(
        {
            "traveling_card": game.options["traveling_card"],
            "with_bots": any(seat["bot"] for seat in game.seats),  # who let a lone person pass before they call
            "players": len(game.seats),
            "first_won": hand["result"]["winner"] == (hand["dealer"] + 1) % len(game.seats),
        }
        for game in games.itertuples()
        for hand in game.hands
        if hand["result"] and not game.struck
    )


def shares(hands: pd.DataFrame) -> pd.DataFrame:
    """`low` and `high` are Wilson's interval, which also holds for few hands. `even` is everyone's fair share."""
    kinds = hands.groupby(["traveling_card", "with_bots", "players"])
    table = kinds.first_won.agg(hands="size", share="mean").reset_index()
    n, share = table.hands, table.share
    middle = (share + Z**2 / (2 * n)) / (1 + Z**2 / n)
    margin = Z * (share * (1 - share) / n + Z**2 / (4 * n**2)) ** 0.5 / (1 + Z**2 / n)
    return table.assign(low=(middle - margin).clip(lower=0), high=middle + margin, even=1 / table.players)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("export", type=Path, help="a file from export_games, GET /exports/games or the admin")
    export = parser.parse_args().export
    try:
        # In chunks, as 100,000 games would take gigabytes at once.
        with export.open(encoding="utf-8") as lines:
            hands = [hands_in(games) for games in pd.read_json(lines, lines=True, chunksize=1000)]
    except OSError as error:
        parser.error(f"cannot read {export}: {error.strerror}")
    except (ValueError, AttributeError):
        parser.error(f"{export} is not a whole export in UTF-8. Export the games again.")
    if all(each.empty for each in hands):
        parser.error(f"{export} has no games that count.")
    print(shares(pd.concat(hands)).to_string(index=False, float_format="{:.1%}".format))


if __name__ == "__main__":
    main()
