"""The write path's short cut: a move decided on a remembered table, for a remembered token, and stored with others.

The write itself proves that both were still good. If anything at all is in the way, nothing changes, and the move
takes the ordinary path, which has the last word.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from django.db import IntegrityError

from games.engine import history, store, write_path
from games.engine.idempotency import Key
from games.engine.rows import Write, rows_for
from games.engine.schedule import next_due
from games.rules.commands import Move
from games.rules.decide import decide_move
from games.rules.decision import Decision
from games.rules.refusals import Refusal
from games.rules.values import Moment
from games.selectors.tables import Table


class Draft(NamedTuple):
    before: Table
    decision: Decision
    after: Table
    write: Write


def draft(table: Table, player_id: str, move: Move, arrived_at: Moment, key: Key | None, token: str) -> Draft | None:
    due = next_due(table.state, table.wakes)
    if due is None or due.at <= arrived_at:
        return None
    try:
        seat = write_path.seat_for(table.state, player_id, type(move))
        decision = decide_move(table.state, seat, move, write_path.occasion_at(table, arrived_at))
    except Refusal:
        return None
    if history.has_work(decision):
        return None
    after = store.advanced(table, decision, write_path.wakes_after(decision, table.wakes))
    return Draft(
        table, decision, after, Write(table.id, rows_for(table.id, after.version, decision, after.wakes, key), token)
    )


def commit(drafts: Sequence[Draft]) -> list[bool]:
    """Says of each draft whether it was stored."""
    firsts = {each.after.id: each for each in reversed(drafts)}
    stored: set[str] = set()
    with suppress(IntegrityError):  # an idempotency key that has been used
        stored = store.write_all([each.write for each in firsts.values()])
    for game_id in stored:
        before, decision, after, _ = firsts[game_id]
        write_path.announce_on_commit(before, decision, after)
    return [each.after.id in stored and each is firsts[each.after.id] for each in drafts]
