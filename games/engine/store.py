"""Stores a draft whole or not at all, and only onto the very state that it was made from."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
from django.db import connections, transaction
from django.db.models import Model

from games.engine import follow_ups, history
from games.engine.drafts import Draft
from games.fairness.schedule import Due
from games.models import Agreement, Event, Game, Receipt, Terms, formats
from games.rules import events as e
from games.rules.clocks import deadline
from games.selectors import snapshots
from games.selectors.snapshots import GameSnapshot
from vatra_service.common import clock
from vatra_service.common.clock import to_datetime
from vatra_service.db import database, sql

_CHANGES_NAMES_OR_TERMS = (e.TableOpened, e.PlayerJoined, e.PlayerRenamed, e.SetupChanged, e.TermsRedacted)


def groups(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """Those that can share a commit. Most moves need one statement, and so need not wait for a transaction."""
    by_need = defaultdict(list)
    for draft in drafts:
        by_need[_needs_a_transaction(draft)].append(draft)
    return [group for _, group in sorted(by_need.items())]


def save(drafts: Sequence[Draft]) -> set[str]:
    """Stores one of the `groups`, and returns the games that had not moved on."""
    alone = connections["default"].in_atomic_block  # a caller's own transaction, which a failure must not spoil
    if not alone and not _needs_a_transaction(drafts[0]):
        return _write(drafts)
    with transaction.atomic():
        if not alone:
            database.wait_briefly_for_locks()
        _make_room_for(drafts)
        stored = _write(drafts)
        _follow_up([draft for draft in drafts if draft.table.id in stored])
        return stored


def _make_room_for(drafts: Sequence[Draft]) -> None:
    """Gives each new game a row, so that it can be written like any other."""
    sql.insert(Terms, [sql.row_of(draft.new_terms) for draft in drafts if draft.new_terms])
    sql.insert(
        Game, [_heading(each.table) | _game_row(each.before, each.due) for each in drafts if not each.before.version]
    )


def _heading(table: GameSnapshot) -> sql.Row:
    """What a game is opened with, and keeps."""
    reference = table.reference
    return {
        "id": table.id,
        "code": table.code,
        "created_at": to_datetime(table.created_at),
        "name": table.name,
        "circle_id": table.circle,
        "quick": table.state.quick,
        "organiser_id": table.state.organiser,
        "reference": reference.text if reference else "",
        "reference_owner_id": reference and reference.owner_id,
    }


def _needs_a_transaction(draft: Draft) -> bool:
    followed = (_CHANGES_NAMES_OR_TERMS, follow_ups.followed())
    return any(isinstance(logged.event, followed) for logged in draft.events)


def _write(drafts: Sequence[Draft]) -> set[str]:
    writes = [
        sql.Write(draft.table.id, _expected(draft.before), _game_row(draft.table, draft.due), _new_rows(draft))
        for draft in drafts
    ]
    # Someone who left and came back may agree to one revision twice. The first time stands.
    return sql.write_if_unchanged(Game, writes, ignoring_conflicts=[Agreement])


def _follow_up(drafts: Sequence[Draft]) -> None:
    follow_ups.run(
        [
            follow_ups.StoredEvent(draft.table.id, logged.event, state, to_datetime(logged.at))
            for draft in drafts
            for logged, state in draft.steps()
        ]
    )
    outdated = {
        draft.table.id: draft
        for draft in drafts
        if any(isinstance(logged.event, _CHANGES_NAMES_OR_TERMS) for logged in draft.events)
    }
    for table in snapshots.load_many(outdated):
        outdated[table.id].table = table


def _expected(table: GameSnapshot) -> sql.Row:
    return {"version": table.version, "stamp": table.stamp}


def _game_row(table: GameSnapshot, due: Due | None) -> sql.Row:
    state = table.state
    ends_at = deadline(state)
    return {
        "version": table.version,
        "stamp": table.stamp,
        "seq": state.seq,
        "phase": state.phase,
        "visibility": state.setup.visibility,
        "terms_id": state.setup.terms_id,
        "rematch_id": state.rematch,
        "deadline": None if ends_at is None else to_datetime(ends_at),
        "finished_at": None if table.finished_at is None else to_datetime(table.finished_at),
        "host_seen_at": table.host_seen_at,
        "due_at": None if due is None else to_datetime(due.check_at),
        "format": formats.FORMAT,
        "state": formats.as_text(state),
        "wakes": formats.as_text(table.wakes),
    }


def _new_rows(draft: Draft) -> dict[type[Model], list[sql.Row]]:
    game_id = draft.table.id
    rows: dict[type[Model], list[sql.Row]] = defaultdict(list)
    for logged, state in draft.steps():
        at = to_datetime(logged.at)
        event = {"game_id": game_id, "seq": logged.seq, "type": e.type_of(logged.event), "at": at}
        rows[Event].append(event | {"format": formats.FORMAT, "data": msgspec.to_builtins(logged)})
        for model, row in history.new_rows(game_id, logged, state, at):
            rows[model].append(row)
    for key in draft.keys:
        rows[Receipt].append(key._asdict() | {"subject": game_id, "created_at": clock.now()})
    return rows
