"""A decision as the rows that every write stores."""

from typing import Any, NamedTuple

import msgspec

from games.bots.pace import Wakes
from games.engine.idempotency import Key
from games.engine.schedule import next_due
from games.models import Hand, formats
from games.rules import events as e
from games.rules.clocks import deadline
from games.rules.decision import Decision
from vatra_service.common.clock import to_datetime

Row = dict[str, Any]  # by column


class Rows(NamedTuple):
    game: Row
    events: list[Row]
    passes: list[Row]
    receipts: list[Row]


class Write(NamedTuple):
    """Succeeds only on the version before its own, and while the token with this digest, if any, is good."""

    game_id: str
    rows: Rows
    token: str | None = None


def rows_for(game_id: str, version: int, decision: Decision, wakes: Wakes, key: Key | None) -> Rows:
    state = decision.state
    ends_at, due = deadline(state), next_due(state, wakes)
    game = {
        "version": version,
        "seq": state.seq,
        "phase": state.phase.value,
        "deadline": None if ends_at is None else to_datetime(ends_at),
        "due_at": None if due is None else to_datetime(due.at),
        "format": formats.FORMAT,
        "state": formats.as_text(state),
        "wakes": formats.as_text(wakes),
    }
    events = [
        {
            "game_id": game_id,
            "seq": entry.seq,
            "type": e.type_of(entry.event),
            "at": to_datetime(entry.at),
            "format": formats.FORMAT,
            "data": msgspec.to_builtins(entry),
        }
        for entry in decision.entries
    ]
    passes = [
        {
            "hand_id": Hand.id_of(game_id, state.current_hand.number),
            "seq": entry.seq,
            "giver": entry.event.giver,
            "receiver": entry.event.receiver,
            "card": entry.event.card,
            "refused": isinstance(entry.event, e.Refused),
            "auto": entry.event.auto,
            "at": to_datetime(entry.at),
        }
        for entry in decision.entries
        if isinstance(entry.event, e.Passed | e.Refused)
    ]
    receipts = [key._asdict() | {"game_id": game_id, "created_at": to_datetime(decision.occasion.now)}] if key else []
    return Rows(game, events, passes, receipts)
