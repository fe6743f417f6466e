"""Building a query takes the ORM several times longer than the database takes to run it. Moves build theirs once.

This uses Django's SQL compiler, which is private. Reading a game takes 0.4 ms with it, and 2 ms without.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import msgspec
from django.db import connections
from django.db.backends.utils import CursorWrapper
from django.db.models import Aggregate, Expression, F, Field, Lookup, QuerySet, Value

from vatra_service.db import database


class Parameter(Expression):
    """Stands in a `CompiledQuery` for a value that each call supplies."""

    def __init__(self, output_field: "Field[Any, Any]", index: int = 0) -> None:
        super().__init__(output_field)
        self.index = index  # among the call's arguments

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]

    def prepared(self, value: Any, connection: Any) -> Any:
        return self.output_field.get_db_prep_value(value, connection)


class Among(Lookup[Any]):
    """Filters a `CompiledQuery` by the ids or digests that each call supplies, in one text however many they are."""

    prepare_rhs = False
    index = 0

    def __init__(self, field: str) -> None:
        super().__init__(F(field), None)

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        # The subquery hides the list's length, or PostgreSQL would plan the query anew for each call.
        column, of_type = compiler.compile(self.lhs)[0], self.lhs.output_field.cast_db_type(connection)
        return f"{column} = ANY(ARRAY(SELECT unnest(%s::{of_type}[])))", [self]

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return f"{compiler.compile(self.lhs)[0]} IN (SELECT value FROM json_each(%s))", [self]

    def prepared(self, values: Iterable[Any], connection: Any) -> str:
        if connection.vendor == "postgresql":
            return f"{{{','.join(map(str, values))}}}"
        field = self.lhs.output_field
        return msgspec.json.encode([field.get_db_prep_value(value, connection) for value in values]).decode()


def totals(rows: QuerySet[Any], *aggregates: Aggregate) -> QuerySet[Any, Any]:
    """One row of these, for a `CompiledQuery`. `aggregate` would run the query at once."""
    named = {f"total_{number}": each for number, each in enumerate(aggregates)}
    ungrouped: QuerySet[Any, Any] = rows.values(ungrouped=Value(1)).annotate(**named)
    return ungrouped.values_list(*named)


class CompiledQuery:
    """A query of one model's instances, or a `values_list`."""

    def __init__(self, build: Callable[[], QuerySet[Any, Any]]) -> None:
        self._build = build

    def __call__(self, *arguments: Any) -> list[Any]:
        compiler, _sql, _parameters, converters = self._compiled
        rows = self._execute(arguments).fetchall()
        return list(compiler.apply_converters(rows, converters) if converters else rows)

    def iterator(self, *arguments: Any) -> Iterator[Any]:
        """Converts each row only when it is asked for. Read them all before this thread runs the query again."""
        compiler, _sql, _parameters, converters = self._compiled
        yield from compiler.apply_converters(self._execute(arguments), converters)

    def instances(self, *arguments: Any) -> list[Any]:
        model = self._compiled[0].query.model
        names = [field.attname for field in model._meta.concrete_fields]
        return [model.from_db("default", names, row) for row in self(*arguments)]

    def _execute(self, arguments: Sequence[Any]) -> CursorWrapper:
        _compiler, sql, parameters, _converters = self._compiled
        connection = connections["default"]
        values = [
            each.prepared(arguments[each.index], connection) if isinstance(each, Parameter | Among) else each
            for each in parameters
        ]
        return database.execute(connection, sql, values)

    @cached_property
    def _compiled(self) -> tuple[Any, str, tuple[Any, ...], Any]:
        compiler = self._build().query.get_compiler("default")
        sql, parameters = compiler.as_sql()
        return compiler, sql, tuple(parameters), compiler.get_converters([column for column, *_ in compiler.select])
