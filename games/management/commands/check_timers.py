from typing import Any

from django.core.management import BaseCommand, CommandError

from games.fairness import heartbeats


class Command(BaseCommand):
    help = "Fails unless Celery's worker and beat are running the timers. For health checks."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        if not heartbeats.celery_is_alive():
            raise CommandError("Celery is silent. Check the worker, beat and Redis.")
