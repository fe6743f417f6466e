"""Sets a race's result beside what its racers truly did."""


def injustices(races):
    """A void hand punishes nobody, so it is none."""
    return [f"{race}: {wrong}" for race in races if not race.is_void for wrong in _wrongs(race)]


def assert_the_slowest_lost(races):
    """For races that leave no doubt, and so must not be void either."""
    wrongs = injustices(races) + [f"{race}: void" for race in races if race.is_void]
    assert races, "there was no race"
    assert not wrongs, "\n".join(wrongs)


def assert_the_absent_racer_lost(race):
    (absent,) = set(race.game.people) - {race.caller, *(slam.seat for slam in race.slams)}
    assert {slam.status for slam in race.slams} == {200}, race.slams
    assert (race.result["reason"], race.result.get("loser")) == ("missed", absent), race.result
    assert "clock_restarted" not in [entry.type for entry in race.entries], f"{race} was reopened"


def _wrongs(race):
    yield from (f"seat {slam.seat}'s slam got {slam.status}" for slam in race.slams if slam.status != 200)
    counted = {reaction["seat"]: reaction["ms"] for reaction in race.result["reactions"]}
    if race.result["reason"] == "missed":
        yield f"a slam was judged missed: {counted}"
        return
    # A bot's time counts as it was drawn.
    true = {seat: race.game.true_ms[race.hand, seat] if seat in race.game.people else counted[seat] for seat in counted}
    if true[race.result["loser"]] < max(true.values()):
        yield f"the wrong loser, seat {race.result['loser']}: the times were {true}, and counted as {counted}"
