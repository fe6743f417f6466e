"""Whether a database is a sandbox's is settled when it is made, so that nobody can script a club's games."""

import os

from django.conf import settings
from django.db import connection

from sandbox.models import Mark
from vatra_service import environment


def store() -> None:
    Mark.objects.create()


def is_stored() -> bool:
    """Also answers for a database from before there were sandboxes."""
    return Mark._meta.db_table in connection.introspection.table_names() and Mark.objects.exists()


def activate() -> None:
    """Makes this process, and those that it starts, a sandbox's exactly if the database is one."""
    settings.SANDBOX = is_stored()
    os.environ["VATRA_SANDBOX"] = "on" if settings.SANDBOX else "off"
    if settings.SANDBOX and not environment.text("VATRA_THROTTLE"):
        settings.THROTTLE, os.environ["VATRA_THROTTLE"] = False, "off"
