"""The entries about games: what is kept of each, and what it says when it is read."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from games.engine.follow_ups import StoredEvent, follows
from games.models import Punishment
from games.rules import events as e
from games.rules.state import PunishmentStatus
from games.rules.values import Value
from games.selectors import snapshots
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import seat_views
from games.simulation import is_simulating
from games.stats.records import PunishmentRecord, punishment_record
from notifications.feed import shapes
from notifications.models import Entry
from vatra_service.api.shapes import timestamp
from vatra_service.db import sql

SHAPES: dict[type[e.Event], type[shapes.ShownEntry]] = {
    e.GameStarted: shapes.GameStartedEntry,
    e.GameFinished: shapes.GameFinishedEntry,
    e.GameAborted: shapes.GameAbortedEntry,
    e.PunishmentSettled: shapes.PunishmentSettledEntry,
    e.PunishmentReopened: shapes.PunishmentReopenedEntry,
}


@follows(*SHAPES)
def write(events: list[StoredEvent]) -> None:
    """One insert, with no cursor and no foreign key, so that it can meet no lock."""
    if not is_simulating():
        sql.insert(Entry, [_row(each) for each in events])


def _row(stored: StoredEvent) -> sql.Row:
    game_id, event, state, at = stored
    facts = {"status": state.punishment.status.value} if state.punishment else {}
    return {"type": shapes.type_of(SHAPES[type(event)]), "subject": game_id, "facts": facts, "at": at}


def describe(entries: Sequence[Entry]) -> list[Value]:
    game_ids = {entry.subject for entry in entries}
    found = {table.id: table for table in snapshots.load_many(game_ids)}
    punishments = Punishment.objects.defer("deck").in_bulk(game_ids)
    return [_data(entry, found[str(entry.subject)], punishments.get(entry.subject)) for entry in entries]


def _data(entry: Entry, table: GameSnapshot, punishment: Punishment | None) -> Value:
    match shapes.SHAPES[entry.type]:
        case shapes.GameStartedEntry:
            return shapes.FeedGame(**_game(table))
        case shapes.GameAbortedEntry:
            assert table.state.abort_reason
            return shapes.AbortedFeedGame(**_game(table), reason=table.state.abort_reason)
        case shapes.GameFinishedEntry:
            drawn, record = table.state.current_punishment, _as_it_was(entry, table, punishment)
            return shapes.FinishedFeedGame(**_game(table), winner=drawn.winner, loser=drawn.loser, punishment=record)
    return _as_it_was(entry, table, punishment)


def _game(table: GameSnapshot) -> dict[str, Any]:
    seats = msgspec.convert(seat_views(table), list[shapes.FeedSeat], from_attributes=True)
    return {"game": table.id, "name": table.name, "seats": seats, "tournament": table.state.tournament}


def _as_it_was(entry: Entry, table: GameSnapshot, punishment: Punishment | None) -> PunishmentRecord:
    assert punishment is not None
    status = PunishmentStatus(entry.facts["status"])
    settled_at = None if status is PunishmentStatus.OWED else timestamp(entry.at)
    return replace(punishment_record(table, punishment, seat_views(table)), status=status, settled_at=settled_at)
