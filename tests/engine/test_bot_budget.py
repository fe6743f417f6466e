from games.engine.bot_budget import BURST, MOVES_A_SECOND
from games.models import Game
from games.selectors import snapshots
from tests.engine.scenes import fired
from tests.support.tables import Party

TWELVE = ["easy"] * 12


def waits(party, clock):
    return [at - clock.ms for at in snapshots.load(party.id).wakes.values()]


def bot_tables(host, count, **options):
    return [Party.gather([host], TWELVE, bot_delay_ms=0, **options).start() for _ in range(count)]


def test_past_a_burst_one_hosts_bots_look_at_a_steady_rate(api, clock):
    planned = [wait for party in bot_tables(api.guest(), 12) for wait in waits(party, clock)]

    assert planned.count(0) >= BURST - 12
    assert sum(wait <= 1000 for wait in planned) <= BURST + MOVES_A_SECOND < len(planned)


def test_another_hosts_bots_keep_their_pace(api, clock):
    bot_tables(api.guest(), 12)

    assert set(waits(*bot_tables(api.guest(), 1), clock)) == {0}


def test_a_bot_that_is_put_off_still_never_overruns_its_turn(api, clock):
    *_, last = bot_tables(api.guest(), 14, turn_seconds=1)

    assert set(waits(last, clock)) == {950}
    assert Game.objects.get(pk=last.id).due_at < Game.objects.get(pk=last.id).deadline


def test_a_bots_slam_is_never_put_off(api, clock):
    host = api.guest()
    bot_tables(host, 16)

    party, _ = fired([host], ["hard", "hard"])

    assert max(waits(party, clock)) < 1000
