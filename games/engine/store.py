"""Stores a decision whole or not at all, and only onto the version of the game that it was made from."""

import uuid
from collections.abc import Sequence

from django.db import connections, transaction
from msgspec.structs import replace

from games.engine import history, measures, sql
from games.engine.idempotency import Key
from games.engine.rows import Rows, Write, rows_for
from games.models import Event, Game, Pass, Receipt
from games.rules.decision import Decision
from games.rules.values import Moment
from games.selectors import codes, tables
from games.selectors.tables import Table
from players import tokens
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
        return advanced(table, decision, wakes)
    with transaction.atomic():
        _write(table, rows)
        history.record(table.id, decision)
        return tables.load(table.id)  # the names or the terms may be others now


def advanced(table: Table, decision: Decision, wakes: dict[int, Moment]) -> Table:
    return replace(table, version=table.version + 1, state=decision.state, wakes=wakes)


def write_all(writes: Sequence[Write]) -> set[str]:
    """The games that were stored, in one commit."""
    if connections["default"].vendor == "postgresql":
        return sql.store_in_one_statement(writes)
    with transaction.atomic():
        return {write.game_id for write in writes if _store_through_the_orm(*write)}


def _write(table: Table, rows: Rows) -> None:
    if not write_all([Write(table.id, rows)]):
        raise Stale


def _store_through_the_orm(game_id: str, rows: Rows, token: str | None) -> bool:
    if token and not tokens.still_valid([token]):
        return False
    if not Game.objects.filter(pk=game_id, version=rows.game["version"] - 1).update(**rows.game):
        return False
    _insert(rows)
    return True


def _insert(rows: Rows) -> None:
    Event.objects.bulk_create(Event(**row) for row in rows.events)
    Pass.objects.bulk_create(Pass(**row) for row in rows.passes)
    Receipt.objects.bulk_create(Receipt(**row) for row in rows.receipts)
