"""The hand-written SQL follows the models, and the compiled queries say what the ORM says."""

import pytest
from django.db import connection
from django.db.models import CharField

from games.models import FinishCount, Game, Seat, Statistics
from players.models import Player
from tests.engine.scenes import pass_a_card
from tests.support.tables import Party
from vatra_service.db import sql
from vatra_service.db.compiled import Among, CompiledQuery, Parameter


def test_a_new_column_with_a_default_changes_no_move(trio):
    with connection.cursor() as cursor:
        for table in ("games_event", "games_pass", "games_receipt", "games_game"):
            connection.check_constraints()
            cursor.execute(f"ALTER TABLE {table} ADD COLUMN novel integer NOT NULL DEFAULT 7")

        pass_a_card(Party.gather(trio).start()).ok

        assert cursor.execute("SELECT DISTINCT novel FROM games_event").fetchall() == [(7,)]


def test_a_field_that_is_left_out_gets_the_models_default(trio):
    sql.insert(Statistics, [{"player_id": trio[0].player["id"], "with_bots": True}])

    assert Statistics.objects.values_list("games", "best_reaction_ms", "implausible_reactions").get() == (0, None, 0)


@pytest.mark.parametrize(("adding", "games"), [(False, 3), (True, 5)])
def test_a_row_replaces_its_namesake_or_is_added_to_it(db, adding, games):
    for count in (2, 3):
        row = {"quarter": "2026-01-01T00:00Z", "shard": 0, "games": count}
        sql.insert(FinishCount, [row], update_on=("quarter", "shard"), adding=adding)

    assert FinishCount.objects.get().games == games


def test_a_compiled_query_gives_what_the_orm_gives(trio):
    """Fails when Django's private compiler changes."""
    games = [Party.gather(trio).id for _ in range(3)][:2]
    columns = ("game_id", "left", "player__joined_at", "player__username")
    seats = CompiledQuery(
        lambda: (
            Seat.objects.filter(Among("game"), player__username=Parameter(CharField(), index=1))
            .order_by("pk")
            .values_list(*columns)
        )
    )
    expected = Seat.objects.filter(game__in=games, player__username="ben").order_by("pk").values_list(*columns)

    assert list(map(tuple, seats(games, "ben"))) == list(expected) != []
    assert seats([], "ben") == []
    (ana,) = CompiledQuery(lambda: Player.objects.filter(username=Parameter(CharField()))).instances("ana")
    assert sql.row_of(ana) == sql.row_of(Game.objects.get(pk=games[0]).seats.get(number=0).player)


def test_sqlite_flushes_the_disks_own_cache_and_postgresql_limits_lock_waits(db):
    if connection.vendor == "sqlite":
        assert connection.cursor().execute("PRAGMA fullfsync").fetchone() == (1,)
    else:
        assert connection.cursor().execute("SHOW lock_timeout").fetchone() == ("3s",)
