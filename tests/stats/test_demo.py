from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.models import Finish, Game, WebProcess
from games.stats.rebuilding import rebuild
from tests.stats.reckoning import stored_figures
from tests.support.api import Api


def demo(**options):
    out = StringIO()
    call_command("demo", **{"games": 2, "players": 4, "seed": 1} | options, stdout=out, stderr=StringIO())
    return out.getvalue()


def test_the_demo_fills_an_empty_database_and_says_how_to_sign_in(api):
    *_, username, _, _, _, password = demo().split()

    api.post("/tokens", {"username": username, "password": password}).ok
    assert Finish.objects.count() == 2
    assert len(api.everything("/games?phase=lobby")) == 2
    counted = stored_figures()
    rebuild()
    assert stored_figures() == counted


def test_the_demo_refuses_a_used_database_in_one_line(trio):
    with pytest.raises(CommandError, match=r"\AThis database has players or games\..*\Z"):
        demo()

    assert not Game.objects.exists()


def test_the_demo_plays_beside_a_running_server_and_leaves_its_heartbeat_alone(api, clock):
    clock.beat()
    before = list(WebProcess.objects.values())

    demo(players=1)

    assert Finish.objects.count() == 2
    assert list(WebProcess.objects.values()) == before


def test_the_demo_has_a_season_and_a_finished_tournament(api):
    *_, password = demo().split()
    organiser = Api(**api.post("/tokens", {"username": "magpie", "password": password}).ok)

    (tournament,), (season,) = organiser.everything("/tournaments"), api.everything("/seasons")

    assert (tournament["phase"], len(tournament["entrants"])) == ("finished", 4)
    assert len(api.everything(f"/seasons/{season['slug']}/standings")) == 4
