"""PostgreSQL as platforms rent it out: few connections, a pooler in front, a standby, an odd encoding."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from tests.support.api import Api, in_a_crowd, over_http
from tests.support.operating import ADMIN_PASSWORD, MAKE_ADMIN, UNHURRIED, play_against_bots, play_out, sign_in_to_admin
from tests.support.playing import guests
from tests.support.stack import accepts, program, wait_until
from tests.support.tables import Party

pytestmark = pytest.mark.needs("postgres", "redis-server")

CLIENTS = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
LOCK_TIMEOUT = """
from django.db import connection, transaction
with transaction.atomic(), connection.cursor() as cursor:
    print(cursor.execute("SELECT current_setting('lock_timeout'), current_setting('work_mem')").fetchone())
"""
MIGRATE_AS_THE_FIRST_RELEASE = """
from django.core.management import call_command
from django.core.management.commands.migrate import Command
call_command(Command(), "games", "0002")
"""


def start_everything(stack):
    stack.redis()
    url = stack.web(workers=2)
    stack.celery("worker")
    stack.celery("beat")
    return url


def use_every_pool(url, number):
    person = Api(in_a_crowd(url)).register(f"player{number}")
    for _ in range(5):
        game = person.post("/games").ok["id"]
        person.patch(f"/games/{game}", {"plan": "fitness"}).ok
        person.get(f"/games/{game}/events?after=2&wait=0.3").ok
        person.get(f"/players/player{number}/stats").ok
    play_against_bots(person)


def put_pgbouncer_in_front(stack):
    port, users, ini = stack.port("pgbouncer"), stack.folder / "users.txt", stack.folder / "pgbouncer.ini"
    users.write_text('"vatra" ""')
    ini.write_text(
        f"[databases]\npostgres = host=127.0.0.1 port={stack.port('postgres')}\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = trust\nauth_file = {users}\n"
        "pool_mode = transaction\ndefault_pool_size = 5\nserver_round_robin = 1\n"
    )
    owner = "postgres" if os.geteuid() == 0 else None
    stack.start("pgbouncer", [program("pgbouncer"), ini], lambda: accepts(port), cwd=stack.folder, user=owner)
    stack.env["DATABASE_URL"] = f"postgresql://vatra@127.0.0.1:{port}/postgres"


def settings_in_a_transaction(stack):
    return stack.manage("shell", "--no-imports", "-c", LOCK_TIMEOUT, check=True).stdout.strip()


def use_a_database_in(stack, encoding):
    stack.sql(f"CREATE DATABASE odd ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    stack.env["DATABASE_URL"] = stack.env["DATABASE_URL"].removesuffix("postgres") + "odd"


def test_the_documented_set_up_takes_at_most_16_connections_and_games_finish(stack):
    stack.postgres(max_connections=23)
    url, counts, done = start_everything(stack), [], threading.Event()

    def count():
        while not done.wait(0.1):
            counts.append(stack.sql(CLIENTS)[0][0])

    with ThreadPoolExecutor(21) as threads:
        counting = threads.submit(count)
        try:
            list(threads.map(use_every_pool, [url] * 20, range(20)))
        finally:
            done.set()
        counting.result()

    assert 8 < max(counts) <= 16
    assert "too many clients" not in stack.log("postgres")


@pytest.mark.needs("pgbouncer")
@pytest.mark.parametrize("query", ["", "?prepare_threshold=None"])
def test_everything_works_behind_pgbouncer_in_transaction_mode_and_starts_again(stack, query):
    stack.postgres()
    put_pgbouncer_in_front(stack)
    stack.env |= ADMIN_PASSWORD | {"DATABASE_URL": stack.env["DATABASE_URL"] + query}
    stack.manage(*MAKE_ADMIN, check=True)
    url = start_everything(stack)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(use_every_pool, [url] * 4, range(4)))
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as browser:
        sign_in_to_admin(browser)
        assert "Gentle" in browser.get("/admin/games/termspolicy/1/change/").text
        for _ in range(4):  # by when psycopg would have prepared its statements
            assert browser.get("/admin/games/game/export/").text.count("\n") == 4

    assert "cannot go through a pooler" in stack.manage("backup", stack.folder / "backups").stderr
    assert stack.sql("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == [(0,)]
    assert settings_in_a_transaction(stack) == "('3s', '4MB')"
    with psycopg.connect(stack.env["DATABASE_URL"].partition("?")[0], autocommit=True) as neighbour:
        assert {neighbour.execute("SHOW lock_timeout", prepare=False).fetchone() for _ in range(10)} == {("0",)}
    stack.stop("web", signal.SIGTERM)
    play_out(Party.gather(guests(*[stack.web()] * 3), **UNHURRIED).start())
    assert '"level": "error"' not in stack.log("web") + stack.log("worker")


def test_a_start_that_waits_for_another_migration_says_so(stack):
    stack.postgres()
    with psycopg.connect(stack.env["DATABASE_URL"]) as other:
        other.execute("SELECT pg_advisory_xact_lock(%s)", [0x7661_7472])
        stack.start("web", [stack.python, "manage.py", "serve", "--port", stack.port("web")])
        wait_until(lambda: "Waiting for another process" in stack.log("web"))
    wait_until(lambda: "Vatra is running" in stack.log("web"), seconds=60)


@pytest.mark.parametrize(
    ("options", "settings"), [("work_mem%3D5MB", "('3s', '5MB')"), ("lock_timeout%3D7s", "('7s', '4MB')")]
)
def test_options_in_the_url_add_to_the_lock_timeout_or_replace_it(stack, options, settings):
    stack.postgres()
    stack.env["DATABASE_URL"] += f"?options=-c%20{options}"
    assert settings_in_a_transaction(stack) == settings


def test_a_read_only_server_gives_503_and_play_goes_on_once_it_is_writable(stack):
    stack.postgres()
    api = Api(over_http(stack.web()))
    party = Party.gather(guests(*[stack.url()] * 3), **UNHURRIED)

    def read_only(on):
        stack.sql(f"ALTER SYSTEM SET default_transaction_read_only = {on}")
        stack.sql("SELECT pg_reload_conf()")

    read_only("on")
    wait_until(lambda: api.post("/guests", {"display_name": "Lark"}).status == 503)
    assert party.do(0, "start").status == 503
    assert party.view(1)["phase"] == "lobby"
    wait_until(lambda: httpx.get(f"{stack.url()}/readyz", trust_env=False).status_code == 503)

    read_only("off")
    wait_until(lambda: party.do(0, "start").status == 200)
    assert '"level": "error"' not in stack.log("web")


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_an_empty_database_that_is_not_in_utf8_is_refused_in_one_line(stack, encoding):
    stack.postgres()
    use_a_database_in(stack, encoding)
    refused = stack.manage("serve", "--port", stack.port("web"), timeout=60)
    (line,) = refused.stderr.splitlines()
    assert (refused.returncode, encoding in line, "ENCODING 'UTF8'" in line) == (1, True, True)


@pytest.mark.parametrize(("encoding", "too_much"), [("LATIN1", "Čačić"), ("SQL_ASCII", "Č" * 40)])
def test_one_that_is_in_use_opens_with_a_warning_and_refuses_what_it_cannot_store(stack, encoding, too_much):
    stack.postgres()
    use_a_database_in(stack, encoding)
    stack.manage("shell", "-c", MIGRATE_AS_THE_FIRST_RELEASE, check=True)

    api = Api(over_http(stack.web()))

    assert f"Warning: The database is in {encoding}" in stack.log("web")
    assert "cannot store" in api.post("/guests", {"display_name": too_much}).json["detail"]
    assert api.post("/guests", {"display_name": too_much}).status == 400
    people = [api.register(name, display_name=f"{name} Müller") for name in ("ana", "ben", "cleo")]
    play_out(Party.gather(people, **UNHURRIED).start())
    assert len(api.everything("/players?search=MÜLL")) == 3
    assert {api.get(f"/players?search={text}").status for text in ("Č", "火")} <= {200, 400}
    assert (
        people[0]
        .post("/games", {"penalties": dict.fromkeys(("spades", "hearts", "diamonds", "clubs"), "火" * 200)})
        .status
        == 400
    )
    assert '"level": "error"' not in stack.log("web")
