"""The hand-written SQL. Building an INSERT takes the ORM many times longer than the database takes to run it.

Columns, types and defaults come from the models, so a new field needs no change here.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec
from django.db import connections, transaction
from django.db.models import NOT_PROVIDED, Field, Model

from vatra_service.common.pacing import paced
from vatra_service.db import database

Row = dict[str, Any]  # by `attname`; the rows of one model all have the same keys
Names = tuple[str, ...]


class Write(NamedTuple):
    """New values for one row, and rows to insert with them, provided that the row still holds what is `expected`."""

    id: str
    expected: Row
    values: Row
    inserts: Mapping[type[Model], list[Row]]


def row_of(instance: Model) -> Row:
    automatic = instance._meta.auto_field
    return {name: getattr(instance, name) for name, field in _fields(type(instance)).items() if field is not automatic}


def insert(
    model: type[Model], rows: Sequence[Row], ignore_conflicts: bool = False, update_on: Names = (), adding: bool = False
) -> None:
    """With `update_on`, a row replaces the one that has the same values in those fields, or is added to it."""
    if not rows:
        return
    connection, rows = connections["default"], _with_defaults(model, rows)
    names = tuple(rows[0])
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            source = _from_json(model, names, "%s::json")
            cursor.execute(_insert(model, names, source, ignore_conflicts, update_on, adding), [_json(rows)])
        else:
            statement = _insert(
                model, names, f"VALUES ({', '.join(['%s'] * len(names))})", ignore_conflicts, update_on, adding
            )
            cursor.executemany(statement, [_prepared(model, row) for row in rows])


def ready_insert(model: type[Model], rows: Sequence[Row]) -> Callable[[], None]:
    """For thousands of rows. Python's share is done now, so that running it holds a lock only for the database's."""
    if not rows:
        return lambda: None
    connection = connections["default"]
    defaults = {field.attname: field.get_default() for field in _left_to_python(model, tuple(rows[0]))}
    names = (*rows[0], *defaults)
    if connection.vendor == "postgresql":
        source, values = _from_json(model, names, "%s::json"), _json([row | defaults for row in rows])
    else:
        items = ", ".join(f"json_extract(value, '$[{index}]')" for index in range(len(names)))
        source = f"SELECT {items} FROM json_each(%s)"
        values = _json([_prepared(model, row | defaults) for row in paced(rows)])

    def run() -> None:
        with connection.cursor() as cursor:
            cursor.execute(_insert(model, names, source, False), [values])

    return run


def update(model: type[Model], where: Row, values: Row) -> int:
    """Returns how many rows had the values in `where`."""
    with connections["default"].cursor() as cursor:
        cursor.execute(_update(model, tuple(values), tuple(where)), _prepared(model, values) + _prepared(model, where))
        return int(cursor.rowcount)


def write_if_unchanged(
    model: type[Model], writes: Sequence[Write], ignoring_conflicts: Collection[type[Model]] = ()
) -> set[str]:
    """The ids of the writes that were made, all in one commit. A row that someone else has locked is left out."""
    connection = connections["default"]
    if connection.vendor != "postgresql":
        with transaction.atomic(savepoint=False):
            return {write.id for write in writes if _write_one(model, write, ignoring_conflicts)}
    records: list[Row] = []
    inserted: dict[type[Model], Names] = {}
    for write in writes:
        records.append({"id": write.id, **write.values, **{f"was_{name}": was for name, was in write.expected.items()}})
        for each, rows in write.inserts.items():
            whole = records[-1][each._meta.db_table] = _with_defaults(each, rows)
            inserted[each] = tuple(whole[0])
    inserts = frozenset((each, names, each in ignoring_conflicts) for each, names in inserted.items())
    statement = _one_statement(model, tuple(writes[0].expected), tuple(writes[0].values), inserts)
    ids = f"{{{','.join(write.id for write in writes)}}}"
    return {written for (written,) in database.execute(connection, statement, [_json(records), ids]).fetchall()}


@cache
def _one_statement(
    model: type[Model], expected: Names, values: Names, inserts: frozenset[tuple[type[Model], Names, bool]]
) -> str:
    table, fields, connection = model._meta.db_table, _fields(model), connections["default"]
    id_type = fields["id"].db_type(connection)
    shape = [
        *(f'"{name}" {fields[name].db_type(connection)}' for name in ("id", *values)),
        *(f"was_{name} {fields[name].db_type(connection)}" for name in expected),
        *(f"{each._meta.db_table} json" for each, _, _ in inserts),
    ]
    insertions = [
        f", into_{each._meta.db_table} AS ("
        + _insert(each, names, _from_json(each, names, f"saved.{each._meta.db_table}", "saved,"), ignore_conflicts)
        + ")"
        for each, names, ignore_conflicts in inserts
    ]
    return f"""
        WITH saved AS (
            UPDATE {table} stored SET {", ".join(f'"{fields[name].column}" = given."{name}"' for name in values)}
            FROM json_to_recordset(%s::json) given ({", ".join(shape)})
            WHERE stored.id = ANY(ARRAY(
                SELECT id FROM {table} WHERE id = ANY(ARRAY(SELECT unnest(%s::{id_type}[])))
                FOR NO KEY UPDATE SKIP LOCKED
            ))
            AND stored.id = given.id {" ".join(f'AND stored."{name}" = given.was_{name}' for name in expected)}
            RETURNING given.*
        ) {" ".join(insertions)}
        SELECT id::text FROM saved
    """


def _write_one(model: type[Model], write: Write, ignoring_conflicts: Collection[type[Model]]) -> bool:
    if not update(model, {"id": write.id, **write.expected}, write.values):
        return False
    for each, rows in write.inserts.items():
        insert(each, rows, ignore_conflicts=each in ignoring_conflicts)
    return True


@cache
def _update(model: type[Model], values: Names, where: Names) -> str:
    settings, conditions = ([f"{column} = %s" for column in _columns(model, names)] for names in (values, where))
    return f"UPDATE {model._meta.db_table} SET {', '.join(settings)} WHERE {' AND '.join(conditions)}"


@cache
def _insert(
    model: type[Model], names: Names, source: str, ignore_conflicts: bool, update_on: Names = (), adding: bool = False
) -> str:
    statement = f"INSERT INTO {model._meta.db_table} ({', '.join(_columns(model, names))}) {source}"
    if update_on:
        others = _columns(model, tuple(name for name in names if name not in update_on))
        setting = f"{{0}} = {model._meta.db_table}.{{0}} + excluded.{{0}}" if adding else "{0} = excluded.{0}"
        settings = ", ".join(map(setting.format, others))
        return f"{statement} ON CONFLICT ({', '.join(_columns(model, update_on))}) DO UPDATE SET {settings}"
    return f"{statement} ON CONFLICT DO NOTHING" if ignore_conflicts else statement


@cache
def _from_json(model: type[Model], names: Names, json: str, beside: str = "") -> str:
    shape = ", ".join(f'"{name}" {_fields(model)[name].db_type(connections["default"])}' for name in names)
    return f"SELECT new.* FROM {beside} json_to_recordset({json}) new ({shape})"


def _with_defaults(model: type[Model], rows: Sequence[Row]) -> Sequence[Row]:
    if defaulted := _left_to_python(model, tuple(rows[0])):
        return [row | {field.attname: field.get_default() for field in defaulted} for row in rows]
    return rows


@cache
def _left_to_python(model: type[Model], given: Names) -> list["Field[Any, Any]"]:
    """The fields that were left out, and that the database would not fill."""
    left_out = (field for name, field in _fields(model).items() if name not in given)
    return [field for field in left_out if field.db_default is NOT_PROVIDED and field != model._meta.auto_field]


@cache
def _fields(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.concrete_fields}


def _columns(model: type[Model], names: Names) -> list[str]:
    return [f'"{_fields(model)[name].column}"' for name in names]


def _prepared(model: type[Model], row: Row) -> list[Any]:
    fields, connection = _fields(model), connections["default"]
    return [fields[name].get_db_prep_save(value, connection) for name, value in row.items()]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
