from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from vatra_service.db.database import UNREACHABLE, drop_broken_connection

log = structlog.get_logger(__name__)


@contextmanager
def chore(name: str) -> Iterator[None]:
    """Background work that will be tried again anyway, so a failure is logged and goes no further."""
    try:
        drop_broken_connection()
        yield
    except UNREACHABLE as error:
        log.warning("database_unavailable", chore=name, cause=str(error).partition("\n")[0])
    except Exception:
        log.exception("chore_failed", chore=name)
