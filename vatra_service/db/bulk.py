"""Changes one column of many rows. The ORM's `bulk_update` takes many times longer than the database does."""

from collections.abc import Mapping

from django.db import connections, transaction
from django.db.models import Model


def set_numbers(model: type[Model], column: str, by_id: Mapping[int, float | None]) -> None:
    if by_id:
        with transaction.atomic(), connections["default"].cursor() as cursor:
            statement = f'UPDATE {model._meta.db_table} SET "{column}" = %s WHERE id = %s'
            cursor.executemany(statement, [(value, pk) for pk, value in by_id.items()])
