from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from vatra_service.management.migrating import migrate


class Command(createsuperuser.Command):
    """It may well be the first thing that an operator runs."""

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate()
        return super().execute(*args, **options)
