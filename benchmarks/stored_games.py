"""Big databases, made by copying games that were really played. Playing 100,000 would take hours."""

import psycopg
from tqdm import trange

from tests.support.stack import Stack

PLAYED = 100
_STEP = 10**7  # between the integer ids of one copy and the next

_OF_GAME = "md5({0}::text || copy)::uuid"
_NUMBER = f"{{0}} + copy * {_STEP}::bigint"
_LATER = "{0} + copy * interval '1 second'"
# The columns that differ in a copy. The players stay the same, so each one's history grows with the whole.
_COPIES = {
    "terms": {"id": _OF_GAME},
    "game": {
        "id": _OF_GAME,
        "terms_id": _OF_GAME,
        "code": "upper(to_hex(copy)) || '_' || row_number() OVER (PARTITION BY copy)",
        "created_at": _LATER,
    },
    "seat": {"id": _NUMBER, "game_id": _OF_GAME},
    "event": {"game_id": _OF_GAME},
    "agreement": {"id": _NUMBER, "game_id": _OF_GAME, "terms_id": _OF_GAME, "agreed_at": _LATER},
    "hand": {"id": _OF_GAME, "game_id": _OF_GAME},
    "pass": {"hand_id": _OF_GAME},
    "result": {"hand_id": _OF_GAME},
    "reaction": {"id": _NUMBER, "result_id": _OF_GAME},
    "punishment": {
        "game_id": _OF_GAME,
        "terms_id": _OF_GAME,
        "winner_id": _NUMBER,
        "loser_id": _NUMBER,
        "created_at": _LATER,
    },
    "finish": {"id": _NUMBER, "game_id": _OF_GAME},
    "appearance": {"id": _NUMBER, "game_id": _OF_GAME, "finish_id": _NUMBER},
}


def play(stack: Stack) -> None:
    """Starts PostgreSQL, and plays the games that are to be copied."""
    stack.postgres(shared_buffers="1GB", max_wal_size="8GB")
    stack.manage("demo", "--games", PLAYED, "--seed", 1, check=True)


def serve(stack: Stack, games: int) -> None:
    """Starts a web process, named after this number, on a new database with so many games."""
    server = stack.env["DATABASE_URL"].rpartition("/")[0]
    with psycopg.connect(f"{server}/template1", autocommit=True) as database:
        database.execute(f"CREATE DATABASE games_{games} TEMPLATE postgres")
    stack.env["DATABASE_URL"] = f"{server}/games_{games}"
    grow(stack.env["DATABASE_URL"], games)
    stack.web(str(games))


def grow(url: str, games: int) -> None:
    """Grows a database that holds the played games alone."""
    with psycopg.connect(url, autocommit=True) as database:
        database.execute(
            "SET session_replication_role = replica; SET synchronous_commit = off"
        )  # no foreign key checks
        statements = [_prepare(database, table, changes) for table, changes in _COPIES.items()]
        copies = games // PLAYED
        for first in trange(1, copies, 25, desc=f"storing {games} games", leave=False):
            for statement in statements:
                database.execute(statement, [first, min(first + 25, copies) - 1])
        database.execute("DELETE FROM games_game WHERE phase = 'lobby'")
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")


def _prepare(database: psycopg.Connection, table: str, changes: dict[str, str]) -> str:
    database.execute(f"CREATE TEMPORARY TABLE played_{table} AS TABLE games_{table}")
    columns = [column.name for column in database.execute(f"TABLE played_{table} LIMIT 0").description or []]
    values = ", ".join(changes.get(column, "{0}").format(f'"{column}"') for column in columns)
    return f"INSERT INTO games_{table} SELECT {values} FROM generate_series(%s::int, %s::int) copy, played_{table}"
