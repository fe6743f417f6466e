"""Every test fails if locks are taken out of order. These show that the check sees each way of taking one."""

import re
from pathlib import Path

import pytest
from django.db import connection, transaction

from games import engine
from games.engine import running, state_cache
from games.models import Finish, Game
from games.rules.commands import Abort, NoteRename
from games.selectors import snapshots
from games.services import account_effects, locking
from players import accounts
from players.models import Player
from tests.support.admin import Operator
from tests.support.api import PASSWORD
from tests.support.tables import Party
from tests.support.tournaments import Night

SETS = "QS QH QD QC / AS AH AD AC / KS KH KD KC"


@pytest.fixture
def caught(lock_order_violations):
    """Takes what the check has found so far, as the kinds of row that were locked too late."""

    def take():
        kinds = {violation.split()[0] for violation in lock_order_violations}
        lock_order_violations.clear()
        return kinds

    return take


def test_a_player_locked_after_a_game_is_caught(trio, caught):
    party = Party.gather(trio)

    with transaction.atomic():
        locking.lock_games(lambda: [party.id])
        accounts.lock(Player.objects.get(username="ana"))

    assert caught() == {"players.Player"}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="triggers report updates on SQLite only")
def test_an_update_counts_as_a_lock(trio, caught):
    party = Party.gather(trio)

    with transaction.atomic():
        locking.lock_games(lambda: [party.id])
        accounts.restore(Player.objects.get(username="ana"))

    assert caught() == {"players.Player"}


@pytest.mark.parametrize(("locked_first", "expected"), [(False, {"games.Game"}), (True, set())])
def test_the_engines_writes_count_as_locks(trio, caught, locked_first, expected):
    game_ids = sorted((Party.gather(trio).id for _ in range(2)), reverse=True)

    with transaction.atomic():
        if locked_first:
            locking.lock_games(lambda: game_ids)
        for game_id in game_ids:
            engine.order(game_id, Abort())

    assert caught() == expected


def test_a_write_to_a_tournaments_table_needs_the_tournament_even_if_the_game_goes_on(trio, caught):
    (party,) = Night(trio[0], trio).seat()

    with transaction.atomic():
        engine.order(party.id, NoteRename(trio[0].player["id"], True))

    assert caught() == {"tournaments.Tournament"}


def test_staff_rename_an_entrant_and_make_them_private_in_order(trio, caught, monkeypatch):
    Player.objects.create_superuser("owner", PASSWORD)
    Night(trio[0], trio)
    for _ in range(3):
        Party.gather(trio)
    owner, page = Operator("owner"), f"/admin/players/player/{trio[1].player['id']}/change/"

    assert "was changed successfully" in owner.open(page).submit(display_name="Benjamin", private="on").text
    assert caught() == set()

    monkeypatch.setattr(account_effects, "lock_for_rename", lambda *_: None)
    owner.open(page).submit(display_name="Benny")
    assert "tournaments.Tournament" in caught()


def test_several_players_games_are_locked_together(api, caught):
    for _ in range(6):
        api.guest().post("/games").ok
    versions = dict(Game.objects.values_list("id", "version"))

    with transaction.atomic():
        accounts.note_privacy_change(*Player.objects.all())

    assert caught() == set()
    assert all(game.version > versions[game.pk] for game in Game.objects.all())


@pytest.mark.parametrize("split_by", ["their number", "the cache"])
def test_games_that_an_erasure_ends_lock_their_statistics_in_one_step(api, clock, caught, monkeypatch, split_by):
    """Ana's id sorts last, so any opponent of hers who is locked in a second step is out of order."""
    ana, *others = sorted((api.guest() for _ in range(5)), key=lambda each: each.player["id"], reverse=True)
    parties = [Party.gather([ana, *pair], turn_seconds=30).deal(SETS) for pair in (others[:2], others[2:])]
    for party in parties:
        party.play_until("revealing")
    clock.advance(31_000)  # no timer has looked, so it is her leaving that turns the cards and ends the games
    if split_by == "the cache":
        state_cache.delete(parties[0].id)
        state_cache.put(snapshots.load(parties[1].id))  # which the transaction outdates
    else:
        monkeypatch.setattr(running, "AT_ONCE", 1)

    account_effects.erase(Player.objects.get(pk=ana.player["id"]))

    assert Finish.objects.count() == 2
    assert caught() == set()


def test_only_the_helper_locks_rows():
    """The feed and webhooks lock their own rows, and never while they hold another kind."""
    root = Path(__file__).parents[2]
    packages = [each.parent for each in root.glob("*/__init__.py") if each.parent.name != "notifications"]
    sources = [file for package in packages for file in package.rglob("*.py")]

    locking_rows = {file.name for file in sources if re.search("select_for_update|LOCK TABLE", file.read_text())}

    assert locking_rows == {"locks.py"}
