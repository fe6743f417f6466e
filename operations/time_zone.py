"""The club's zone is kept in its database, so that moving to another machine moves no season's days."""

import os
import time

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from vatra_service.common import zones
from vatra_service.models import Installation


def store_for_a_new_database() -> None:
    Installation.objects.get_or_create(defaults={"time_zone": settings.CHOSEN_TIME_ZONE or settings.MACHINE_TIME_ZONE})


def activate() -> None:
    """For this process and those that it starts. VATRA_TIME_ZONE goes before it."""
    if settings.CHOSEN_TIME_ZONE or (stored := Installation.current().time_zone) == settings.TIME_ZONE:
        return
    if not zones.named(stored):
        raise CommandError(f"This machine does not know the club's zone, {stored}. Set VATRA_TIME_ZONE.")
    settings.TIME_ZONE = os.environ["VATRA_TIME_ZONE"] = os.environ["TZ"] = stored
    time.tzset()
    timezone.get_default_timezone.cache_clear()  # type: ignore[attr-defined]
