"""The hand-written SQL: on PostgreSQL, any number of ordinary moves as one statement and one commit."""

from collections.abc import Sequence

from django.db import connections

from games.engine.rows import Write
from games.models import formats

_STORE = """
WITH saved AS (
    UPDATE games_game game
    SET version = new.version, seq = new.seq, phase = new.phase, deadline = new.deadline, due_at = new.due_at,
        format = new.format, state = new.state, wakes = new.wakes
    FROM json_to_recordset(%s::json) new (
        id uuid, token text, version int, seq int, phase text, deadline timestamptz, due_at timestamptz,
        format int, state text, wakes text, events json, passes json, receipts json
    )
    WHERE game.id = ANY({games}) -- also keeps the planner on the index
        AND game.id = new.id AND game.version = new.version - 1
        AND (new.token IS NULL OR (
            SELECT suspended_at IS NULL FROM players_token JOIN players_player player ON player.id = player_id
            WHERE digest = new.token
        ))
    RETURNING new.id, new.events, new.passes, new.receipts
), events AS (
    INSERT INTO games_event SELECT new.* FROM saved, json_populate_recordset(NULL::games_event, saved.events) new
), passes AS (
    INSERT INTO games_pass SELECT new.* FROM saved, json_populate_recordset(NULL::games_pass, saved.passes) new
), receipts AS (
    INSERT INTO games_receipt SELECT new.* FROM saved, json_populate_recordset(NULL::games_receipt, saved.receipts) new
)
SELECT id::text FROM saved
"""
_ONE_GAME = "%s::uuid[]"
# Waiting for one game while holding others would stall them all, and could deadlock.
_FREE_GAMES = "ARRAY(SELECT id FROM games_game WHERE id = ANY(%s::uuid[]) FOR NO KEY UPDATE SKIP LOCKED)"


def store_in_one_statement(writes: Sequence[Write]) -> set[str]:
    """The games that were stored. There may be one write to a game at most."""
    records = [
        {"id": game_id, "token": token, "events": rows.events, "passes": rows.passes, "receipts": rows.receipts}
        | rows.game
        for game_id, rows, token in writes
    ]
    statement = _STORE.format(games=_ONE_GAME if len(writes) == 1 else _FREE_GAMES)
    with connections["default"].cursor() as cursor:
        cursor.execute(statement, [formats.as_text(records), f"{{{','.join(write.game_id for write in writes)}}}"])
        return {game_id for (game_id,) in cursor.fetchall()}
