"""Sets up a new connection, for a server of its own or for a pooler that lends it one a transaction at a time."""

from collections.abc import Callable
from typing import Any

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from psycopg.pq import TransactionStatus

# An operator's own, from `options` or the role, stands.
_LIMIT_LOCK_WAITS = "SELECT set_config('lock_timeout', '3s', {local}) WHERE current_setting('lock_timeout') = '0'"


def set_up(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    if connection.vendor != "postgresql":
        return
    raw = connection.connection
    if not is_behind_a_pooler(connection):
        raw.execute(_LIMIT_LOCK_WAITS.format(local="false"), prepare=False)
        if "prepare_threshold" not in connection.settings_dict["OPTIONS"]:
            raw.prepare_threshold = 2
    elif _limit_each_transaction not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _limit_each_transaction)


def is_behind_a_pooler(connection: BaseDatabaseWrapper) -> bool:
    """One answers a new client with a process id that it has made up."""
    raw = connection.connection
    return bool(raw.execute("SELECT pg_backend_pid()", prepare=False).fetchone() != (raw.info.backend_pid,))


def encoding() -> str:
    connection = connections["default"]
    if connection.vendor != "postgresql":
        return "UTF8"
    connection.ensure_connection()
    return str(connection.connection.info.parameter_status("server_encoding"))


def holds_any_text() -> bool:
    return encoding() == "UTF8"


def _limit_each_transaction(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    raw = context["connection"].connection
    if not raw.autocommit and raw.info.transaction_status is TransactionStatus.IDLE:
        with context["connection"].wrap_database_errors:
            raw.execute(_LIMIT_LOCK_WAITS.format(local="true"))
    return execute(sql, params, many, context)
