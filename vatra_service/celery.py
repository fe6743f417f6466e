import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.core.management import CommandError
from kombu.transport.redis import QoS

from vatra_service.common import redis
from vatra_service.server import garbage

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vatra_service.settings")

# A worker that puts its countdowns back while Redis is away crashes. The sweep finds those games anyway.
QoS.restore_at_shutdown = False

QUEUE = "vatra"  # not the default queue, so that another application can share the Redis
MOST_QUEUED = 1000

app = Celery("vatra")
app.set_default()
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://",
    task_default_queue=QUEUE,
    imports=["games.tasks", "notifications.startup", "operations.startup"],
    beat_schedule={
        "sweep": {"task": "games.sweep", "schedule": 1.0, "options": {"expires": 2}},
        "clean_up": {"task": "games.clean_up", "schedule": settings.CLEAN_UP_SECONDS},
    },
    beat_scheduler="celery.beat:Scheduler",  # fixed entries need no schedule file
    # The sweep finds any game whose task was lost, so a task is better lost than waited for.
    task_ignore_result=True,
    task_publish_retry=False,
    broker_transport_options={
        "max_retries": 0,
        # Or the worker would put back what another application's has taken.
        **{name: f"vatra:{name}" for name in ("unacked_key", "unacked_index_key", "unacked_mutex_key")},
        "socket_timeout": settings.REDIS_TIMEOUT_SECONDS,
        "socket_connect_timeout": settings.REDIS_TIMEOUT_SECONDS,
    },
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    # Forked workers would open a database connection for every task.
    worker_pool="threads",
    worker_concurrency=2,  # a task only queues its work
    worker_prefetch_multiplier=0,  # countdowns wait in the worker, and none may keep another out
    CELERY_DB_REUSE_MAX=100_000,
)


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """A receiver of this signal stops Celery from setting up its own."""


@signals.after_task_publish.connect(sender="games.sweep")
def drop_the_oldest_tasks(**_: Any) -> None:
    """Beat goes on sending while no worker takes anything. A later sweep finds whatever they were about."""
    redis.attempt(lambda client: client.ltrim(QUEUE, 0, MOST_QUEUED - 1))


@signals.worker_ready.connect
def keep_collections_short(**_: Any) -> None:
    garbage.keep_collections_short()


@signals.celeryd_init.connect
@signals.beat_init.connect
def require_redis(**_: Any) -> None:
    if not settings.REDIS_URL:
        raise SystemExit("Error: set REDIS_URL to use Celery. Without it, `serve` runs the timers itself.")


@signals.worker_init.connect
def require_this_versions_database(**_: Any) -> None:
    from operations import preconditions  # which needs Django to be set up

    try:
        preconditions.check_for_the_worker()
    except CommandError as error:
        raise SystemExit(f"Error: {error}") from None  # Celery would log any other exception, and carry on
