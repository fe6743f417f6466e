"""Each check takes a trial and yields what is wrong with it."""

from itertools import groupby, zip_longest

from tests.release.faults import verdicts

QUICK_SECONDS = 5
_LAST_BEAT_SECONDS = 0.5  # a deadline this early in an outage ran out, as far as anyone can tell, before it
_ACTIONS = {
    "passed": "pass",
    "fire_called": "fire",
    "slam_timed": "slam",
    "card_named": "punishment/name",
    "card_revealed": "punishment/reveal",
}


def answered_moves_are_stored_once(trial):
    for game in trial.record.games:
        moves = sorted(game.moves, key=lambda move: move.sent_at)
        answered = [(move.seat, move.action, move.card) for move in moves if move.status == 200]
        stored = [_as_move(entry) for entry in trial.logs[game.id] if _is_a_persons_move(entry, game)]
        if difference := _first_difference(_slams_by_seat(answered), _slams_by_seat(stored)):
            yield f"game {game.id}: answered and stored moves differ at {difference}"


def retried_requests_happen_once(trial):
    for game in trial.record.games:
        for move in game.moves:
            repeated_in_vain = move.attempts > 1 and (move.status != 200 or move.key not in trial.keys)
            if repeated_in_vain and not _was_overtaken(trial, game, move):
                yield f"game {game.id}: a retry was refused, or its key was not kept: {move}"
    for game_id in trial.phases.keys() ^ {game.id for game in trial.record.games}:
        yield f"game {game_id} was not both opened and stored"


def followers_hear_every_event_once_in_order(trial):
    for game in trial.record.games:
        heard = [event["seq"] for _, event in game.heard]
        if difference := _first_difference(heard, [entry.seq for entry in trial.logs[game.id]]):
            yield f"game {game.id}: heard and stored events differ at {difference}"


def followers_hear_only_what_was_committed(trial):
    for game in trial.record.games:
        committed = {event["seq"]: event for event in game.told_afterwards[: len(trial.logs[game.id])]}
        for _, event in game.heard:
            if event != committed.get(event["seq"]):
                yield f"game {game.id}: heard {event}, but the log has {committed.get(event['seq'])}"


def every_game_ends(trial):
    for game_id, phase in trial.phases.items():
        # A stalemate is the one way in which a game of players who are present may stop early.
        if phase != "finished" and trial.logs[game_id][-1].data["event"].get("reason") != "stalemate":
            yield f"game {game_id} is {phase}"


def nobody_times_out(trial):
    """A player who dozes on purpose does time out, but never by a deadline that fell in an outage."""
    outages = [outage for outage in trial.record.outages if outage.stops_play]
    for game in trial.record.games:
        for entry in trial.logs[game.id]:
            if "timed_out" not in entry.data:
                continue
            deadline = game.waits.get(entry.seq - 1)
            during = [str(o) for o in outages if o.began + _LAST_BEAT_SECONDS < (deadline or entry.at) < o.ended]
            if deadline is None or during:
                yield f"game {game.id}: a timeout {_after_which_fault(trial, entry)}: {entry}"


def nobody_misses_a_slam(trial):
    for game in trial.record.games:
        for entry in trial.logs[game.id]:
            if entry.type == "hand_ended" and entry.data["event"]["reason"] == "missed":
                yield f"game {game.id}: a missed slam {_after_which_fault(trial, entry)}: {entry}"


def the_slowest_loses(trial):
    yield from verdicts.injustices(trial.timed_races)


def statistics_equal_a_rebuild(trial):
    for table, rows in trial.totals.items():
        if difference := _first_difference(rows, trial.rebuilt_totals[table]):
            yield f"{table}: kept and rebuilt rows differ at {difference}"


def requests_get_a_quick_503_without_the_database(trial):
    for outage in trial.record.outages:
        for probe in outage.probes:
            if probe.status != 503 or not probe.retry_after or probe.seconds > QUICK_SECONDS:
                yield f"{outage}: {probe}"


def the_service_recovers_by_itself(trial):
    yield from (f"no recovery from: {outage}" for outage in trial.record.outages if not outage.recovered_at)


def no_answer_is_a_server_error(trial):
    yield from trial.record.surprises


ALL = (
    answered_moves_are_stored_once,
    retried_requests_happen_once,
    followers_hear_every_event_once_in_order,
    followers_hear_only_what_was_committed,
    every_game_ends,
    nobody_times_out,
    nobody_misses_a_slam,
    the_slowest_loses,
    statistics_equal_a_rebuild,
    requests_get_a_quick_503_without_the_database,
    the_service_recovers_by_itself,
    no_answer_is_a_server_error,
)


def _is_a_persons_move(entry, game):
    return entry.data.get("moved") in game.people and entry.type in _ACTIONS


def _slams_by_seat(moves):
    """The slams of one race may be stored in any order."""
    runs = groupby(moves, key=lambda move: move[1] == "slam")
    return [move for are_slams, run in runs for move in (sorted(run) if are_slams else run)]


def _was_overtaken(trial, game, move):
    """A slam is rightly refused once its hand is void, and a pass once a bot has called Fire."""
    races = (race for race in trial.races if race.game is game and race.hand == move.hand)
    return move.status == 409 and any(
        race.is_void if move.action == "slam" else move.action == "pass" and race.caller not in game.people
        for race in races
    )


def _as_move(entry):
    card = entry.data["event"]["card"] if entry.type in ("passed", "card_named") else None
    return entry.data["moved"], _ACTIONS[entry.type], card


def _first_difference(these, those):
    pairs = enumerate(zip_longest(these, those))
    return next((f"{place}: {this} and {that}" for place, (this, that) in pairs if this != that), None)


def _after_which_fault(trial, entry):
    earlier = [outage for outage in trial.record.outages if outage.began < entry.at]
    return f"{entry.at - earlier[-1].began:.1f} s after '{earlier[-1]}'" if earlier else "before any fault"
