"""A Redis that speaks TLS, or that another application uses too."""

import json

import pytest
from celery import Celery
from redis import Redis

from tests.support.api import Api, over_http
from tests.support.operating import play_against_bots, run
from tests.support.stack import accepts, wait_until
from vatra_service.celery import MOST_QUEUED, QUEUE

pytestmark = pytest.mark.needs("redis-server", "openssl")


def redis_with_tls(stack, certified="127.0.0.1"):
    """Returns its address, which is trusted only with `ssl_ca_certs`."""
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:{certified}"
    run("openssl", *request.split(), "-keyout", "key.pem", "-out", "cert.pem", cwd=stack.folder)
    tls, plain = stack.port("tls"), stack.port("redis")
    options = f"--bind 127.0.0.1 --port {plain} --tls-port {tls} --tls-cert-file cert.pem --tls-key-file key.pem"
    command = ["redis-server", *options.split(), "--tls-auth-clients", "no", "--save", "", "--requirepass", "hunter2"]
    stack.start("redis", command, lambda: accepts(tls), cwd=stack.folder)
    return f"rediss://:hunter2@127.0.0.1:{tls}/0"


def passwords_received(stack):
    """Besides that of this question."""
    commands = Redis(port=stack.port("redis"), password="hunter2", protocol=2).info("commandstats")
    return sum(commands.get(f"cmdstat_{name}", {}).get("calls", 0) for name in ("auth", "hello")) - 1


def start_everything(stack):
    url = stack.web()
    stack.celery("worker")
    stack.celery("beat")
    return url


@pytest.mark.parametrize(
    ("certified", "query"),
    [("127.0.0.1", ""), ("127.0.0.2", "?ssl_ca_certs={folder}/cert.pem")],
    ids=["issuer", "name"],
)
def test_no_process_sends_the_password_to_a_server_that_it_cannot_verify(stack, certified, query):
    stack.env["REDIS_URL"] = redis_with_tls(stack, certified) + query.format(folder=stack.folder)

    play_against_bots(Api(over_http(start_everything(stack))))

    wait_until(lambda: all("CERTIFICATE_VERIFY_FAILED" in stack.log(name) for name in ("web", "worker", "beat")))
    assert passwords_received(stack) == 0


@pytest.mark.parametrize(
    "query",
    [
        "ssl_ca_certs={folder}/cert.pem",
        "ssl_ca_certs={folder}/cert.pem&ssl_cert_reqs=required",
        "ssl_cert_reqs=none",
    ],
)
def test_a_trusted_certificate_or_an_explicit_choice_lets_everything_run(stack, query):
    stack.env["REDIS_URL"] = f"{redis_with_tls(stack)}?{query.format(folder=stack.folder)}"
    url = start_everything(stack)

    wait_until(lambda: stack.manage("check_timers").returncode == 0, "Celery to run the timers")

    play_against_bots(Api(over_http(url)))
    assert passwords_received(stack) > 3
    assert "SSL" not in stack.log("web") + stack.log("worker")


def test_the_worker_leaves_another_applications_tasks_alone(stack):
    stack.redis()
    with Celery("neighbour", broker=stack.env["REDIS_URL"], set_as_current=False) as neighbour:
        neighbour.send_task("send_invoice")
    start_everything(stack)

    wait_until(lambda: stack.manage("check_timers").returncode == 0, "Celery to run the timers")

    (task,) = Redis.from_url(stack.env["REDIS_URL"]).lrange("celery", 0, -1)
    assert json.loads(task)["headers"]["task"] == "send_invoice"


def test_beat_without_a_worker_keeps_only_the_newest_tasks(stack):
    stack.redis()
    redis = Redis.from_url(stack.env["REDIS_URL"])
    redis.lpush(QUEUE, *["stale"] * 5 * MOST_QUEUED)

    stack.celery("beat")

    wait_until(lambda: redis.llen(QUEUE) == MOST_QUEUED, "the queue to be cut")
    assert b"games.sweep" in redis.lindex(QUEUE, 0)
