"""What an upgrade works out about a release's games, so that they go on being counted rightly."""

import pytest

from tests.release.databases.record import FOLDER
from tests.release.test_earlier_databases import restore, sql


def figures(stack):
    totals = "SELECT player_id, with_bots, games, wins, losses, reactions, implausible_reactions, total_counted_ms"
    return sorted(sql(stack, f"{totals} FROM games_statistics")), sorted(sql(stack, "SELECT * FROM games_rating"))


@pytest.mark.needs("postgres")
@pytest.mark.parametrize("release", ["1.0.0", "1.1.0", "1.1.0-postgresql"])
def test_games_in_play_with_a_guest_stay_unrated_and_earlier_figures_equal_a_rebuild(stack, release):
    restore(stack, FOLDER / f"{release}.sql")
    sql(stack, "UPDATE players_player SET guest = true WHERE username = 'lynx'")

    stack.manage("migrate", check=True)

    unrated = {phase for (phase,) in sql(stack, "SELECT phase FROM games_game WHERE dealt_to_guests")}
    assert unrated == {"passing", "reacting", "paused", "naming", "revealing"}
    dated = "SELECT count(*) FROM tournaments_roundtable JOIN games_game ON id = game_id AND scored_at = finished_at"
    assert sql(stack, dated) == [(0 if release == "1.0.0" else 1,)]
    before = figures(stack)
    stack.manage("rebuild_stats", check=True)
    assert figures(stack) == before
