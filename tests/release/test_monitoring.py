"""Logs, metrics, health checks and clean-up, as an operator meets them."""

import json
import re
import signal
import sqlite3
from collections import Counter
from contextlib import closing, suppress

import httpx
import pytest
from celery import Celery
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import PASSWORD, Api, over_http
from tests.support.playing import guests, logged, miss_a_window, who_applied_deadline
from tests.support.stack import PROJECT, Stack, wait_until
from tests.support.tables import Party
from vatra_service.celery import app

pytestmark = pytest.mark.needs("postgres", "redis-server")

WEBS = ("east", "west")
METRICS_TOKEN = "for-the-scraper"
CARD = re.compile(r"\b(?:[2-9AJQK]|10)[SHDC]\b|JOKER")


@pytest.fixture(scope="module")
def cluster():
    with Stack(VATRA_METRICS_TOKEN=METRICS_TOKEN) as stack:
        stack.postgres()
        stack.redis()
        stack.web("east", sandbox=True)
        stack.celery("worker")
        stack.celery("beat")
        stack.web("west", sandbox=True)
        wait_until(lambda: scrape(stack)["vatra_celery_up"], "Celery to run the timers")
        yield stack


@pytest.fixture
def people(cluster):
    return guests(cluster.url("east"), cluster.url("west"), cluster.url("east"))


def get(stack, path, web="east", **headers):
    return httpx.get(stack.url(web) + path, headers=headers, trust_env=False, verify=False, timeout=15)


def metrics_text(stack, web="east"):
    return get(stack, "/metrics", web, Authorization=f"Bearer {METRICS_TOKEN}").raise_for_status().text


def scrape(stack, web="east"):
    """Values by a sample's name and its label values, as in "vatra_events_total card_passed"."""
    samples = (each for family in text_string_to_metric_families(metrics_text(stack, web)) for each in family.samples)
    return Counter({" ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples})


def test_metrics_add_up_both_web_processes_and_the_worker(cluster, people):
    party = miss_a_window(cluster.url("west"))
    assert who_applied_deadline(cluster, party, "reacting") == ["worker"]
    party.play_until("finished")
    stored = Counter(event["type"] for event in party.events())
    expected = {f"vatra_events_total {kind}": count for kind, count in stored.items()} | {
        "vatra_requests_total POST /api/v1/guests 201": 3,
        "vatra_request_seconds_count /api/v1/guests": 3,
        "vatra_timer_lateness_seconds_count reacting": 1,
        "vatra_database_up": 1,
        "vatra_redis_up": 1,
    }

    for web in WEBS:
        with suppress(TimeoutError):
            wait_until(lambda web=web: expected.items() <= scrape(cluster, web).items(), seconds=30)
        found = scrape(cluster, web)
        assert {name: found[name] for name in expected} == expected
    [applied] = [line for line in logged(cluster, "worker") if line["event"] == "deadline_applied"]
    assert found["vatra_timer_lateness_seconds_sum reacting"] == pytest.approx(applied["late_ms"] / 1000)


def test_the_manual_lists_exactly_the_metrics_that_are_served(cluster):
    served = set(re.findall(r"^# TYPE (\w+)", metrics_text(cluster), re.MULTILINE))

    assert (
        set(re.findall(r"^\| `(vatra_\w+)` \|", (PROJECT / "docs/monitoring.md").read_text(), re.MULTILINE)) == served
    )
    assert get(cluster, "/metrics").status_code == 401


def test_logs_are_json_with_ids_and_hold_no_secret_even_when_the_database_quotes_a_game(cluster):
    api = Api(over_http(cluster.url("east")))
    people = [api.register(username) for username in ("ana", "ben", "cleo")]
    token = api.post("/tokens", {"username": "ana", "password": PASSWORD}).ok["token"]
    party = Party.gather(people)
    code = party.view()["code"]
    api.get(f"/invitations/{code}").ok
    api.get(f"{party.path}?code={code}").ok
    assert get(cluster, f"/join/{code}").is_success

    cluster.sql("ALTER TABLE games_game ADD CONSTRAINT broken CHECK (false) NOT VALID")
    failed = [party.do(0, "start")]
    cluster.sql(
        """ALTER TABLE games_game DROP CONSTRAINT broken;
        CREATE FUNCTION quote() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'AS KD %', NEW; END $$;
        CREATE TRIGGER quoting BEFORE UPDATE ON games_game FOR EACH ROW EXECUTE FUNCTION quote()""",
    )
    failed.append(party.do(0, "start"))
    cluster.sql("DROP FUNCTION quote CASCADE")
    party.start().play_until("finished")

    crashes = [line for line in logged(cluster, "east") if line["event"] == "request_failed"]
    assert [(line["request_id"], line["game_id"]) for line in crashes] == [
        (answer.headers["X-Request-ID"], party.id) for answer in failed
    ]
    assert "IntegrityError" in crashes[0]["exception"]
    after_greeting = cluster.log("east").partition("Its data is kept.\n")[2].splitlines()
    assert after_greeting
    assert all({"event", "level", "timestamp"} <= json.loads(line).keys() for line in after_greeting)
    everything = "".join(cluster.log(name) for name in (*WEBS, "worker", "beat"))
    secrets = [PASSWORD, METRICS_TOKEN, code, token, *(person.token for person in people), "Failing row"]
    assert [secret for secret in secrets if secret in everything] == []
    assert CARD.findall(everything) == []


def test_the_task_that_beat_schedules_cleans_up_in_the_worker(cluster, people):
    cluster.sql("UPDATE players_token SET last_used_at = now() - interval '2 years'")

    with Celery(broker=cluster.env["REDIS_URL"], set_as_current=False, fixups=[]) as beat:
        beat.send_task(app.conf.beat_schedule["clean_up"]["task"], queue=app.conf.task_default_queue)

    wait_until(lambda: any(line["event"] == "cleaned_up" for line in logged(cluster, "worker")), "the clean-up")
    assert cluster.sql("SELECT count(*) FROM players_token") == [(0,)]


def test_the_embedded_server_cleans_up_by_itself(stack):
    guests(stack.web())
    stack.stop("web", signal.SIGTERM)
    with closing(sqlite3.connect(stack.folder / "data/vatra.sqlite3")) as database, database:
        database.execute("UPDATE players_token SET last_used_at = '2001-01-01 00:00:00'")
        database.execute("UPDATE players_player SET joined_at = '2001-01-01 00:00:00'")

    stack.web()

    [line] = wait_until(lambda: [line for line in logged(stack, "web") if line["event"] == "cleaned_up"])
    assert (line["tokens"], line["guests"]) == (1, 1)


def test_without_redis_the_server_is_ready_and_its_counters_wait(cluster):
    cluster.stop("redis")
    guests(cluster.url("east"))

    assert get(cluster, "/readyz").status_code == 200
    assert "vatra_redis_up 0.0" in metrics_text(cluster)
    assert not any(name.startswith("vatra_requests_total") for name in scrape(cluster))

    cluster.redis()
    wait_until(lambda: scrape(cluster)["vatra_requests_total POST /api/v1/guests 201"], "the count kept meanwhile")


def test_readiness_follows_the_database_while_the_process_stays_alive(cluster):
    def health():
        return [get(cluster, path).status_code for path in ("/healthz", "/readyz")]

    assert health() == [200, 200]

    cluster.send_signal("postgres", signal.SIGSTOP)
    try:
        assert [health() for _ in range(3)] == [[200, 503]] * 3  # more probes than there are threads to hang
    finally:
        cluster.send_signal("postgres", signal.SIGCONT)
    wait_until(lambda: health() == [200, 200], "readiness after a freeze")

    cluster.stop("postgres", signal.SIGINT)
    assert [health() for _ in range(3)] == [[200, 503]] * 3
    assert "vatra_database_up 0.0" in metrics_text(cluster)
    cluster.postgres()
    wait_until(lambda: health() == [200, 200], "readiness after a restart")
