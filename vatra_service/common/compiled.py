"""Building a query takes the ORM several times longer than the database takes to run it. Moves build theirs once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.db import connections
from django.db.models import Expression, QuerySet


class Parameter(Expression):
    """Stands in a `CompiledQuery` for the value that each call supplies."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class CompiledQuery:
    """A `values_list` query with one `Parameter`."""

    def __init__(self, build: Callable[[], QuerySet[Any, Any]]) -> None:
        self._build = build

    def __call__(self, value: object) -> list[Any]:
        compiler, sql, parameters, converters = self._compiled
        connection = connections["default"]
        values = [
            parameter.output_field.get_db_prep_value(value, connection)
            if isinstance(parameter, Parameter)
            else parameter
            for parameter in parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, values)
            rows = cursor.fetchall()
        return list(compiler.apply_converters(rows, converters) if converters else rows)

    @cached_property
    def _compiled(self) -> tuple[Any, str, tuple[Any, ...], Any]:
        compiler = self._build().query.get_compiler("default")
        sql, parameters = compiler.as_sql()
        return compiler, sql, tuple(parameters), compiler.get_converters([column for column, *_ in compiler.select])
