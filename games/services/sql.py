"""The hand-written SQL: an ordinary move on PostgreSQL as one statement, in one round trip."""

from django.db import connections

from games.models import formats
from games.services.rows import Row, Rows

_STORE = """
WITH saved AS (
    UPDATE games_game
    SET version = %(version)s, seq = %(seq)s, phase = %(phase)s, deadline = %(deadline)s, due_at = %(due_at)s,
        format = %(format)s, state = %(state)s, wakes = %(wakes)s
    WHERE id = %(id)s AND version = %(version_read)s
    RETURNING id
), events AS (
    INSERT INTO games_event SELECT new.* FROM saved, json_populate_recordset(NULL::games_event, %(events)s::json) new
), passes AS (
    INSERT INTO games_pass SELECT new.* FROM saved, json_populate_recordset(NULL::games_pass, %(passes)s::json) new
), receipts AS (
    INSERT INTO games_receipt
    SELECT new.* FROM saved, json_populate_recordset(NULL::games_receipt, %(receipts)s::json) new
)
SELECT FROM saved
"""


def store_in_one_statement(game_id: str, version_read: int, rows: Rows) -> bool:
    """False, with nothing stored, if the game has changed since it was read."""
    parameters: Row = rows.game | {
        "id": game_id,
        "version_read": version_read,
        "events": formats.as_text(rows.events),
        "passes": formats.as_text(rows.passes),
        "receipts": formats.as_text(rows.receipts),
    }
    with connections["default"].cursor() as cursor:
        cursor.execute(_STORE, parameters)
        return bool(cursor.rowcount)
