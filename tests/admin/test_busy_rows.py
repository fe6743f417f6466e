"""Staff get a message on a page of the admin when a game or another row stays busy."""

import psycopg
import pytest
from django.contrib.admin.models import LogEntry
from django.db import OperationalError

from games.engine import jobs, store
from games.models import Game
from players.models import Player
from tests.support.tables import Party
from tests.support.tournaments import Night
from tournaments.models import Tournament
from vatra_service.db import locks

PLAYERS = "/admin/players/player/"
BUSY = "Someone else is changing the same thing. Try again in a moment."


@pytest.fixture
def keep_busy(monkeypatch):
    """The engine's writes to this game miss from now on, until the engine gives up."""
    save = store.save

    def keep(party):
        monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
        monkeypatch.setattr(
            store, "save", lambda drafts: set() if any(each.table.id == party.id for each in drafts) else save(drafts)
        )

    return keep


@pytest.mark.parametrize(
    ("path", "values"),
    [("tasks/suspend/", {}), ("tasks/erase/", {"certain": "on"}), ("change/", {"display_name": "Anna"})],
)
def test_a_change_to_a_player_whose_game_is_busy_is_refused_with_a_message(trio, owner, keep_busy, path, values):
    keep_busy(Party.gather(trio))
    before = Player.objects.values().get(username="ana")

    page = owner.open(f"{PLAYERS}{before['id']}/{path}").submit(**values)

    assert (page.status, BUSY in page.text) == (200, True)
    assert Player.objects.values().get(username="ana") == before
    assert not LogEntry.objects.exists()


def test_suspending_several_players_goes_on_past_one_whose_game_is_busy(trio, owner, keep_busy):
    keep_busy(Party.gather(trio[1:2]))

    page = owner.open(PLAYERS).act("suspend", *(each.player["id"] for each in trio)).submit()

    assert f"Ben: {BUSY}" in page.text
    assert "Suspended 2 players." in page.text
    assert "left unchanged" not in page.text
    assert {each.username for each in Player.objects.exclude(suspended_at=None)} == {"ana", "cleo"}


def test_ending_several_tournaments_goes_on_past_one_whose_table_is_busy(trio, owner, keep_busy):
    busy, free = Night(trio[0], trio, name="Friday"), Night(trio[0], trio, name="Monday")
    keep_busy(*busy.seat())

    page = owner.open("/admin/tournaments/tournament/").act("finish", busy.id, free.id).submit()

    assert f"Friday: {BUSY}" in page.text
    assert dict(Tournament.objects.values_list("name", "phase")) == {"Friday": "playing", "Monday": "finished"}


def test_replacing_a_penalty_of_a_busy_game_is_refused_with_a_message(trio, owner, keep_busy):
    party = Party.gather(trio)
    keep_busy(party)
    terms = Game.objects.get().terms

    page = owner.open(f"/admin/games/terms/{terms.pk}/change/").submit(penalty=terms.spades, replacement="Wave")

    assert (page.status, BUSY in page.text) == (200, True)
    assert party.view()["terms"]["penalties"]["spades"] == terms.spades


@pytest.mark.parametrize(
    ("cause", "status"), [(psycopg.errors.LockNotAvailable, 200), (psycopg.errors.AdminShutdown, 503)]
)
def test_a_lock_that_times_out_gets_the_message_but_a_lost_database_does_not(trio, owner, monkeypatch, cause, status):
    def fail(*_):
        raise OperationalError from cause()

    page = owner.open(f"{PLAYERS}{trio[0].player['id']}/change/")
    monkeypatch.setattr(locks, "lock_one", fail)

    page = page.submit(display_name="Anna")

    assert (page.status, BUSY in page.text) == (status, status == 200)
