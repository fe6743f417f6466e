"""The sandbox on real processes: its mark, its data, and the manual's test."""

import os
import re
import signal
import subprocess
import sys

import pytest

from players import rates
from tests.support.api import Api, over_http
from tests.support.playing import who_applied_deadline
from tests.support.sandbox import script, staged, wait_for
from tests.support.stack import PROJECT, wait_until

DEAL = "AS AH AD KC / KS KH KD QC / AC QS QH QD"


def refusal(stack, *command):
    done = stack.manage(*command, timeout=60)
    assert done.returncode == 1, done.stderr
    return done.stderr


@pytest.mark.ci
def test_the_manuals_test_passes_on_a_sandbox_that_has_no_rates_and_keeps_nothing(stack, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    stack.env |= {"VATRA_DATA_DIR": "", "VATRA_THROTTLE": "", "TMPDIR": str(temporary)}
    url = stack.web(sandbox=True)
    (example,) = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/testing.md").read_text(), re.DOTALL)
    (tmp_path / "test_losing.py").write_text(example.replace("http://127.0.0.1:8000", url))

    no_plugins = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "NO_PROXY": "127.0.0.1"}
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, env=no_plugins, capture_output=True, text=True
    )

    assert "1 passed" in done.stdout, done.stdout
    api = Api(over_http(url))
    assert {api.post("/guests", {"display_name": "Gus"}).status for _ in range(rates.NEW_PLAYERS.most + 1)} == {201}
    assert list(temporary.glob("*/vatra.sqlite3"))
    stack.stop("web", signal.SIGTERM)
    assert list(temporary.iterdir()) == []


def test_a_named_loser_who_slams_at_once_loses_whatever_time_they_report(stack):
    api = Api(over_http(stack.web(sandbox=True)))
    for reaction_ms in (0, 50, 111, 250):
        made = api.post("/sandbox/games", {"loser": 2, "options": {"reaction_seconds": 30}}).ok
        slam = {"fire_id": made["game"]["hand"]["fire"]["id"], "reaction_ms": reaction_ms}

        view = Api(api.send, made["tokens"][2]).post(f"/games/{made['game']['id']}/slam", slam).ok

        assert [result["loser"] for result in view["results"]] == [2]


@pytest.mark.ci
def test_the_flag_refuses_a_clubs_database_and_no_setting_stands_in_for_it(stack):
    stack.env["VATRA_SANDBOX"] = "on"
    api = Api(over_http(stack.web()))

    assert (api.get("/server").ok["sandbox"], api.post("/sandbox/games").status) == (False, 404)
    assert "is not a sandbox's" in refusal(stack, "serve", "--sandbox", "--port", 0)


def test_a_backup_carries_the_mark_and_a_marked_database_needs_the_flag(stack):
    stack.manage("migrate", "--sandbox", check=True)
    stack.manage("backup", stack.folder / "backups", check=True)
    stack.env["VATRA_DATA_DIR"] = str(stack.folder / "club")
    stack.manage("migrate", check=True)
    assert "is not a sandbox's" in refusal(stack, "migrate", "--sandbox")

    stack.manage("restore", *(stack.folder / "backups").iterdir(), check=True)

    assert "Add --sandbox" in refusal(stack, "serve", "--port", 0)
    assert Api(over_http(stack.web(sandbox=True))).get("/server").ok["sandbox"]


def test_rates_can_be_turned_on(stack):
    stack.env["VATRA_THROTTLE"] = "on"
    api = Api(over_http(stack.web(sandbox=True)))

    statuses = [api.post("/guests", {"display_name": "Gus"}).status for _ in range(rates.NEW_PLAYERS.most + 1)]

    assert statuses[-2:] == [201, 429]


@pytest.mark.needs("postgres")
@pytest.mark.parametrize("flags", [(["--sandbox"], []), ([], ["--sandbox"])])
def test_load_sqlite_refuses_a_database_of_the_other_kind(stack, flags):
    stack.manage("migrate", *flags[0], check=True)
    stack.postgres()
    stack.manage("migrate", *flags[1], check=True)

    assert "Only one of the two" in refusal(stack, "load_sqlite", stack.folder / "data/vatra.sqlite3")


@pytest.mark.needs("postgres", "redis-server")
def test_a_worker_that_started_first_deals_by_the_script(stack):
    stack.postgres()
    stack.redis()
    stack.celery("worker")
    stack.celery("beat")
    api = Api(over_http(stack.web(workers=2, sandbox=True)))
    wait_until(lambda: stack.manage("check_timers").returncode == 0, "Celery to run the timers", seconds=90)
    party = script(staged(api, "reacting", {"losses_to_end": 2, "pause_seconds": 2}, loser=2), DEAL)

    party.slam(2).ok

    wait_for(party, lambda view: view["hand"]["number"] == 2)
    assert " / ".join(" ".join(party.view(seat)["you"]["cards"]) for seat in range(3)) == DEAL
    assert who_applied_deadline(stack, party, "paused") == ["worker"]
