"""Plays many moves under repeating faults, checks the record, and times play without Redis or Celery."""

import argparse
import itertools
import signal
import sys
import time
from contextlib import suppress

from tests.release.faults import checks, logs, trial
from tests.release.faults.manners import DOZY, RACING, RACING_BOTS, RACING_BY_SOCKET, SHORT_WAITS, SLOW_TO_SLAM, Manner
from tests.release.faults.record import seconds
from tests.release.faults.service import FULL, Service
from tests.support.stack import Stack, missing, wait_until

_TIRELESS = Manner(SHORT_WAITS, think_seconds=0, aimless_passes=90)
TABLES = [_TIRELESS] * 12 + [SLOW_TO_SLAM] * 2 + [DOZY] * 3 + [RACING] * 4 + [RACING_BY_SOCKET] * 2 + [RACING_BOTS] * 2
FAULTS = list(itertools.product(("kill", "freeze"), FULL))
_SECONDS_BETWEEN_FAULTS = 8


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--moves", type=int, default=100_000, help="at least so many; every fault strikes at least once"
    )
    moves = parser.parse_args().moves
    if absent := missing("postgres", "redis-server"):
        sys.exit(f"Install {' and '.join(absent)} first.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the services end too
    began = time.monotonic()
    with Stack(VATRA_LOG_REQUESTS="off", VATRA_THROTTLE="off") as stack:  # four players sit at all the tables
        service = Service(stack, FULL)
        played = trial.run(service, TABLES, lambda record: _strike_until(moves, service, record), trial.MEMBERS)
        record = played.record
        print(
            f"\n{record.moves:,} moves in {len(record.games):,} games, through {len(record.outages)} faults, "
            f"in {time.monotonic() - began:.0f} s"
        )
        _report_races(played)
        sys.exit(0 if all([_report_checks(played), _report_delays(played)]) else 1)


def _strike_until(moves, service, record):
    began = time.monotonic()
    for how, part in itertools.cycle(FAULTS):
        with suppress(TimeoutError):
            wait_until(lambda: record.moves >= moves, seconds=_SECONDS_BETWEEN_FAULTS)
        if record.moves >= moves and len(record.outages) >= len(FAULTS):
            return
        print(f"{time.monotonic() - began:4.0f} s {record.moves:>8,} of {moves:,} moves: {how} {part}", flush=True)
        service.strike(how, part, record)
        if not record.outages[-1].recovered_at:
            return


def _report_races(played):
    timed, void = played.timed_races, logs.void_hands(played.logs)
    struck = [race for race in timed if any(race.was_open_at(outage.began) for outage in played.record.outages)]
    print(
        f"{len(played.races):,} races, {len(timed):,} of them with known reactions, "
        f"of which {len(struck):,} met a fault and {sum(race.is_void for race in timed):,} were void\n"
        f"Void hands at all tables: {void['outage']:,} for an outage, {void['blocked']:,} blocked\n"
    )


def _report_checks(played):
    found = {check.__name__.replace("_", " "): list(check(played)) for check in checks.ALL}
    for promise, faults in found.items():
        print(f"{'FAILED' if faults else 'ok':<7}{promise}", *faults[:5], sep="\n         ")
    return not any(found.values())


def _report_delays(played):
    """From the start of each fault that play should outlive, until Celery is back at work."""
    spans = [(o.began, o.recovered_at or o.ended) for o in played.record.outages if not o.stops_play]
    print("\nWith Redis, the worker or beat away:")
    kept = []
    for name, limit, measure in (("answer", 1, _answers), ("follower", 3, _hearings), ("timer", 5, _timers)):
        delays = [end - start for start, end in measure(played) if any(a <= start <= b for a, b in spans)]
        kept.append(bool(delays) and max(delays) <= limit)
        slowest = f"{max(delays, default=0):.2f} s, of {len(delays):,} (limit {limit} s)"
        print(f"{'ok' if kept[-1] else 'FAILED':<7}slowest {name}: {slowest}")
    return all(kept)


def _answers(played):
    return ((move.sent_at, move.answered_at) for game in played.record.games for move in game.moves)


def _hearings(played):
    return ((seconds(event["at"]), heard_at) for game in played.record.games for heard_at, event in game.heard)


def _timers(played):
    for game in played.record.games:
        log = played.logs[game.id]
        for seq, deadline in game.waits.items():
            yield deadline, log[seq].at if seq < len(log) else float("inf")


if __name__ == "__main__":
    main()
