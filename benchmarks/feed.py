"""What the feed adds to the CPU of a whole game."""

from statistics import median, quantiles

import uvloop

from benchmarks import services, whole_games

_ROUNDS = 21  # the difference is smaller than that between two rounds


def run() -> None:
    with (
        services.production() as fed,
        services.production(DJANGO_SETTINGS_MODULE="benchmarks.without_feed") as bare,
    ):
        rounds = uvloop.run(whole_games.take_turns([fed, bare], _ROUNDS))
        entries = [stack.sql("SELECT count(*) FROM notifications_entry")[0][0] for stack in (fed, bare)]
    print(f"{entries[0]} entries written with the feed, and {entries[1]} without")
    print(f"{'CPU':10}  {'with':>9}  {'without':>9}  more by (quartiles)")
    for work in rounds[0][0]:
        ours, theirs = (median(pair[side][work] for pair in rounds) for side in (0, 1))
        low, middle, high = quantiles(one[work] / other[work] - 1 for one, other in rounds)
        print(f"{work:10}  {ours:6.2f} ms  {theirs:6.2f} ms  {middle:+6.1%} ({low:+.1%} to {high:+.1%})")
