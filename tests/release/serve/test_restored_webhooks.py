"""Real databases are restarted, upgraded, copied and restored. Only a copy has its webhooks paused."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from tests.release.databases.record import FOLDER
from tests.release.test_earlier_databases import restore
from tests.support.api import Api, over_http
from tests.support.feed import Receiver, add_webhook_on
from tests.support.operating import UNHURRIED, run
from tests.support.playing import logged
from tests.support.stack import Stack, program, wait_until
from tests.support.tables import Party

OF_1_1_0 = """
INSERT INTO notifications_webhook (url, types, paused, secret, cursor, created_at)
VALUES ('{0.url}', '["game.started"]', false, '{0.secret}', 0, '2026-01-01 00:00:00');
"""


@pytest.fixture
def receiver(stack):
    stack.env["VATRA_PRIVATE_WEBHOOKS"] = "on"
    stack.env["PATH"] = os.pathsep.join([str(Path(program("postgres") or ".").parent), stack.env["PATH"]])
    with Receiver() as running:
        yield running


def set_up(stack, receiver):
    stack.manage("migrate", check=True)
    add_webhook_on(stack, receiver.url, receiver.secret)


def back_up(stack):
    return Path(stack.manage("backup", stack.folder / "backups", check=True).stdout.strip())


def sends(stack, receiver):
    """Serves the database and starts a game, until the receiver hears of it or the server has paused its webhook."""

    def restores():
        return [line["webhooks_paused"] for line in logged(stack, "web") if line["event"] == "database_restored"]

    def heard():
        return any(each["data"].get("game") == game.id for each in receiver.verified())

    (stack.folder / "web.log").unlink(missing_ok=True)
    api = Api(over_http(stack.web()))
    game = Party.gather([api.guest() for _ in range(3)], **UNHURRIED).start()
    wait_until(lambda: heard() or restores(), "a delivery or a pause")
    stack.stop("web", signal.SIGTERM)
    assert restores() == ([] if heard() else [1])
    return heard()


def write_over(stack, backup):
    database = stack.folder / "data/vatra.sqlite3"
    inode = database.stat().st_ino
    shutil.copyfile(backup, database)
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    assert database.stat().st_ino == inode


def resume(stack):
    code = "from notifications.models import Webhook; assert Webhook.objects.filter(paused=True).update(paused=False)"
    stack.manage("shell", "--no-imports", "--command", code, check=True)


def test_an_sqlite_backup_that_is_written_over_the_original_is_paused_each_time(stack, receiver):
    set_up(stack, receiver)
    backup = back_up(stack)
    assert sends(stack, receiver)

    for _restore in range(2):
        write_over(stack, backup)
        assert not sends(stack, receiver)
        resume(stack)
        assert sends(stack, receiver)


def test_an_sqlite_folder_may_be_mounted_elsewhere_but_a_copy_of_it_at_the_same_path_is_paused(stack, receiver):
    set_up(stack, receiver)
    data = stack.folder / "data"
    stack.env["VATRA_DATA_DIR"] = str(moved := data.rename(stack.folder / "volume"))
    assert sends(stack, receiver)

    stack.env["VATRA_DATA_DIR"] = str(shutil.copytree(moved, data))
    assert not sends(stack, receiver)


def test_a_migration_neither_pauses_the_original_nor_hides_a_copy(stack, receiver):
    set_up(stack, receiver)
    stack.manage("migrate", "sessions", "zero", check=True)
    backup = back_up(stack)
    assert sends(stack, receiver)

    write_over(stack, backup)
    assert not sends(stack, receiver)


@pytest.mark.needs("postgres")
@pytest.mark.parametrize("name", ["1.1.0.sql", "1.1.0-postgresql.sql"])
def test_an_upgrade_from_1_1_0_goes_on_sending(stack, receiver, tmp_path, name):
    schema = "SET search_path = public;" if "postgresql" in name else ""
    (dump := tmp_path / name).write_text((FOLDER / name).read_text() + schema + OF_1_1_0.format(receiver))
    restore(stack, dump)

    assert sends(stack, receiver)


@pytest.mark.needs("postgres")
def test_postgresql_may_restart_but_what_is_loaded_or_restored_into_it_is_paused(stack, receiver):
    def restore_into(url, *options):
        run(program("pg_restore"), "--single-transaction", "--no-owner", *options, "--dbname", url, dump)
        stack.env["DATABASE_URL"] = url

    set_up(stack, receiver)
    file = back_up(stack)
    stack.postgres()
    stack.manage("load_sqlite", file, check=True)
    assert not sends(stack, receiver)

    resume(stack)
    stack.stop("postgres", signal.SIGINT)
    stack.postgres()
    dump, first = back_up(stack), stack.env["DATABASE_URL"]
    assert sends(stack, receiver)

    restore_into(first, "--clean")
    assert not sends(stack, receiver)

    stack.sql("CREATE DATABASE restored")
    restore_into(first.removesuffix("postgres") + "restored")
    assert not sends(stack, receiver)

    with Stack() as elsewhere:
        elsewhere.postgres()
        restore_into(elsewhere.env["DATABASE_URL"])
        assert not sends(stack, receiver)


@pytest.mark.needs("postgres")
def test_a_role_that_may_not_ask_for_the_servers_identifier_still_sends(stack, receiver):
    stack.postgres()
    stack.sql("CREATE ROLE club LOGIN; GRANT CREATE ON SCHEMA public TO club")
    stack.sql("REVOKE EXECUTE ON FUNCTION pg_control_system() FROM public")
    stack.env["DATABASE_URL"] = stack.env["DATABASE_URL"].replace("vatra@", "club@")
    set_up(stack, receiver)

    assert sends(stack, receiver)
