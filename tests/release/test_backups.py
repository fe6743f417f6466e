"""The commands of docs/backups.md, as printed there."""

import os
import signal
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.api import PASSWORD, Api, over_http
from tests.support.compose import PROGRAMS, LocalCompose
from tests.support.operating import ADMIN_PASSWORD, MAKE_ADMIN, UNHURRIED, play_out, printed, run, sign_in_to_admin
from tests.support.stack import PROJECT, Stack, program
from tests.support.tables import Party

pytestmark = pytest.mark.needs("postgres")


class Club:
    """A finished game, a game in play, and an erased player. It remembers what the API said of them."""

    def __init__(self, url):
        self.api = Api(self._ask)
        self._send = over_http(url)
        self.people = [self.api.register(name, display_name=f"{name} Ž 🔥") for name in ("ana", "ben", "cleo")]
        leaver = self.api.register("dana")
        self.finished = Party.gather([*self.people, leaver], setup={"visibility": "public"}, **UNHURRIED).start()
        play_out(self.finished)
        leaver.post("/me/erase", {"password": PASSWORD}).ok
        self.playing = Party.gather(self.people, **UNHURRIED).start()
        self.seat = next(seat for seat in range(3) if self.playing.view(seat)["you"]["passable"])
        self.card = {"card": self.playing.view(self.seat)["you"]["passable"][0]}
        self.playing.do(self.seat, "pass", self.card, key="kept").ok
        self.remembered = self.answers()

    def _ask(self, method, path, headers, content):
        """By one name wherever the server moves, as links repeat it."""
        return self._send(method, path, headers | {"Host": "localhost"}, content)

    def answers(self):
        paths = ["/me", "/games", "/leaderboard", "/punishment-plans"]
        paths += [f"/players/ana/{part}" for part in ("stats", "games", "opponents", "punishments", "ratings")]
        for party in (self.finished, self.playing):
            paths += [party.path, f"{party.path}/events?after=0", f"{party.path}/hands"]
        return {(seat, path): timeless(each.get(path).ok) for seat, each in enumerate(self.people) for path in paths}

    def play_past_the_backup(self):
        play_out(self.playing)
        assert self.answers() != self.remembered

    def assert_carries_on_at(self, url):
        self._send = over_http(url)
        assert self.answers() == self.remembered
        assert self.playing.do(self.seat, "pass", self.card, key="kept").headers["Idempotent-Replayed"]
        self.api.post("/tokens", {"username": "ana", "password": PASSWORD}).ok

        play_out(self.playing)

        ana = self.people[0]
        assert ana.get("/players/ana/stats").ok["games"] == self.remembered[0, "/players/ana/stats"]["games"] + 1 == 2
        assert len(ana.everything("/players/ana/ratings")) == 2
        Party.gather(self.people).start()


def timeless(value):
    if isinstance(value, dict):
        return {name: timeless(part) for name, part in value.items() if name != "server_time"}
    return [timeless(part) for part in value] if isinstance(value, list) else value


def follow(stack, heading, home, cwd=None):
    path = os.pathsep.join([str(Path(sys.executable).parent), str(Path(program("postgres")).parent), stack.env["PATH"]])
    environment = stack.env | {"HOME": str(home), "PATH": path}
    run("bash", "-e", "-c", printed("backups.md", heading), cwd=cwd or stack.folder, env=environment)


def backups_in(home):
    return sorted((home / "vatra-backups").iterdir())


def test_an_sqlite_backup_made_while_serving_is_restored_over_a_crashed_server(stack, tmp_path):
    club = Club(stack.web())

    for _night in range(2):
        follow(stack, "Back up", tmp_path, cwd=PROJECT)
    club.play_past_the_backup()
    stack.stop("web")
    follow(stack, "Restore SQLite", tmp_path)

    assert [backup.stat().st_mode & 0o777 for backup in backups_in(tmp_path)] == [0o600] * 2
    club.assert_carries_on_at(stack.web())


def test_a_club_moves_to_postgresql_and_is_then_backed_up_and_restored(stack, tmp_path):
    club = Club(stack.web())
    stack.env |= ADMIN_PASSWORD
    stack.manage(*MAKE_ADMIN, check=True)
    stack.stop("web", signal.SIGTERM)

    follow(stack, "Back up", tmp_path, cwd=PROJECT)
    stack.postgres()
    follow(stack, "Move from SQLite to PostgreSQL", tmp_path, cwd=PROJECT)
    stack.web()
    follow(stack, "Back up", tmp_path, cwd=PROJECT)
    club.assert_carries_on_at(stack.url())
    with httpx.Client(base_url=stack.url(), trust_env=False, timeout=30) as browser:
        sign_in_to_admin(browser)
    assert "already has players" in stack.manage("load_sqlite", backups_in(tmp_path)[0]).stderr

    stack.stop("web", signal.SIGTERM)
    run(program("psql"), stack.env["DATABASE_URL"], "--command", "CREATE DATABASE restored")
    stack.env["DATABASE_URL"] = stack.env["DATABASE_URL"].removesuffix("postgres") + "restored"
    follow(stack, "Restore PostgreSQL", tmp_path)
    club.assert_carries_on_at(stack.web())


@pytest.mark.needs(*PROGRAMS)
def test_a_club_moves_to_compose_and_is_then_backed_up_and_restored():
    with Stack() as old, LocalCompose() as compose:
        club = Club(old.web())
        old.stop("web", signal.SIGTERM)
        follow(old, "Back up", compose.folder, cwd=PROJECT)
        compose.up()

        compose.follow(printed("backups.md", "Move from SQLite to Compose"))
        compose.follow(printed("backups.md", "Back up under Compose"))
        club.assert_carries_on_at(compose.url())

        compose.follow(printed("backups.md", "Restore under Compose"))
        club.assert_carries_on_at(compose.url())


def test_a_move_from_the_wrong_file_gets_one_line(stack, tmp_path):
    (tmp_path / "text").write_text("not a database, " * 20)
    (tmp_path / "empty").touch()
    stack.postgres()

    for name, cause in {"absent": "no file", "text": "not a database", "empty": "not from this version"}.items():
        refused = stack.manage("load_sqlite", tmp_path / name)
        (line,) = refused.stderr.splitlines()
        assert refused.returncode == 1
        assert cause in line


def test_only_the_oldest_of_its_own_backups_are_removed_and_only_after_a_good_one(stack, tmp_path):
    folder = tmp_path / "vatra-backups"
    assert "database is empty" in stack.manage("backup", folder).stderr
    stack.postgres()
    stack.manage("migrate", check=True)
    stack.env["PATH"] = os.pathsep.join([str(tmp_path), str(Path(program("postgres")).parent), stack.env["PATH"]])
    made = [Path(stack.manage("backup", folder, check=True).stdout.strip()) for _ in range(2)]
    (own := folder / "vatra-before-the-party.dump").touch()
    made.append(Path(stack.manage("backup", folder, "--keep", 2, check=True).stdout.strip()))
    assert backups_in(tmp_path) == [*made[1:], own]

    (tmp_path / "pg_dump").write_text(
        f'#!/bin/sh\n{program("pg_dump")} "$@" && truncate --size=-200 "${{3#--file=}}"\n'
    )
    (tmp_path / "pg_dump").chmod(0o755)
    cut_short = stack.manage("backup", folder, "--keep", 1)

    assert (cut_short.returncode, "No backup was made" in cut_short.stderr) == (1, True)
    assert backups_in(tmp_path) == [*made[1:], own]


def test_the_manual_changes_no_umask_for_good():
    lines = [line for line in (PROJECT / "docs/backups.md").read_text().splitlines() if "umask" in line]
    assert lines
    assert all(line.startswith("(umask") and line.endswith(")") for line in lines)
