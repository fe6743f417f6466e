"""Notices a change in the private parts of libraries that no other quick test would. docs/development.md lists them."""

from importlib import import_module
from unittest.mock import Mock

import pytest
from django.db import connections
from kombu.transport.redis import QoS

from vatra_service.db import database


@pytest.mark.parametrize("patched", [True, False])
def test_a_worker_that_shuts_down_puts_no_task_back(monkeypatch, patched):
    import_module("vatra_service.celery")
    if not patched:
        monkeypatch.setattr(QoS, "restore_at_shutdown", True)
    qos = QoS(Mock(do_restore=True))
    qos._delivered["tag"] = Mock()
    qos.restore_unacked = Mock(return_value=[])

    qos.restore_unacked_once()

    assert qos.restore_unacked.called is not patched


@pytest.mark.postgresql
def test_a_statement_keeps_its_cursor_on_psycopgs_connection(db):
    first, second = (database.execute(connections["default"], "SELECT %s::int", [number]) for number in (1, 2))

    assert first is second
    assert second.fetchall() == [(2,)]
