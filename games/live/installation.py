"""Redis messages carry an id of the database, so that a restored copy ignores the original's on a shared Redis.

A copy has the same rows and may have the same settings, so the id is made of facts that no backup holds.
"""

import socket
from hashlib import sha256
from pathlib import Path

from django.db import connection

from games.models import Game

name = b""  # until it has been looked up, every message is ignored

_PLACE_ON_POSTGRESQL = """
SELECT extract(epoch FROM pg_postmaster_start_time()), current_database(), %s::regclass::oid
"""


def look_up() -> None:
    """The name changes when PostgreSQL restarts. Until every process has looked again, followers are only slower."""
    global name
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            slot = cursor.execute(_PLACE_ON_POSTGRESQL, [Game._meta.db_table]).fetchone()
    else:
        file = Path(connection.settings_dict["NAME"]).stat()
        slot = (socket.gethostname(), file.st_dev, file.st_ino)
    name = sha256(repr(slot).encode()).hexdigest()[:16].encode()
