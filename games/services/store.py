"""Stores a decision whole or not at all, and only onto the version of the game that it was made from."""

import uuid

from django.db import connections, transaction
from msgspec.structs import replace

from games.models import Event, Game, Pass, Receipt
from games.outbound import codes, tables
from games.outbound.tables import Table
from games.rules.decision import Decision
from games.rules.values import Moment
from games.services import history, measures, sql
from games.services.idempotency import Key
from games.services.rows import Rows, rows_for
from vatra_service.common.clock import to_datetime


class Stale(Exception):
    """Another write came first. Nothing was stored."""


def create(decision: Decision, key: Key | None) -> Table:
    game_id, setup = str(uuid.uuid4()), decision.state.setup
    rows = rows_for(game_id, 1, decision, {}, key)
    with transaction.atomic():
        Game.objects.create(
            id=game_id,
            code=codes.new_code(),
            visibility=setup.visibility,
            terms_id=setup.terms_id,
            created_at=to_datetime(decision.occasion.now),
            **rows.game,
        )
        _insert(rows)
        history.record(game_id, decision)
        transaction.on_commit(lambda: measures.count_events(decision.entries), robust=True)
        return tables.load(game_id)


def save(table: Table, decision: Decision, wakes: dict[int, Moment], key: Key | None) -> Table:
    rows = rows_for(table.id, table.version + 1, decision, wakes, key)
    if not history.has_work(decision):
        _write(table, rows)
        return replace(table, version=table.version + 1, state=decision.state, wakes=wakes)
    with transaction.atomic():
        _write(table, rows)
        history.record(table.id, decision)
        return tables.load(table.id)  # the names or the terms may be others now


def _write(table: Table, rows: Rows) -> None:
    write = sql.store_in_one_statement if connections["default"].vendor == "postgresql" else _store_through_the_orm
    if not write(table.id, table.version, rows):
        raise Stale


def _store_through_the_orm(game_id: str, version_read: int, rows: Rows) -> bool:
    with transaction.atomic():
        if not Game.objects.filter(pk=game_id, version=version_read).update(**rows.game):
            return False
        _insert(rows)
        return True


def _insert(rows: Rows) -> None:
    Event.objects.bulk_create(Event(**row) for row in rows.events)
    Pass.objects.bulk_create(Pass(**row) for row in rows.passes)
    Receipt.objects.bulk_create(Receipt(**row) for row in rows.receipts)
