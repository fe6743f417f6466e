"""One attempt at the commands that are waiting: load, decide, store, announce. Nothing is locked while deciding."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from games.engine import state_cache, store
from games.engine.announcing import announce
from games.engine.commands import Command, Opening
from games.engine.drafts import Draft, NotYet
from games.engine.errors import NoSuchGame, TokenOutdated
from games.engine.senders import Senders
from games.fairness.uptime import Uptime
from games.selectors import snapshots
from games.selectors.snapshots import GameSnapshot
from vatra_service.db import database


class Again(Enum):
    AT_ONCE = auto()  # its game had moved on, or is locked
    SOON = auto()  # it met a lock, or waits for a ruling on a deadline


Result = GameSnapshot | Exception | Again


def attempt(commands: Sequence[Command]) -> list[Result]:
    by_game: dict[str, list[_Pending]] = defaultdict(list)
    everything = [_Pending(command) for command in commands]
    for pending in sorted(everything, key=lambda pending: pending.command.arrived_at):
        by_game[pending.command.game_id].append(pending)
    old = [game_id for game_id, (first, *_) in by_game.items() if not isinstance(first.command.what, Opening)]
    uncached = {command.game_id for command in commands if command.bypass_cache}
    cached = {
        game_id: snapshot for game_id in old if game_id not in uncached and (snapshot := state_cache.get(game_id))
    }
    found = snapshots.load_each([game_id for game_id in old if game_id not in cached]) | cached
    drafts, uptime, senders = [], Uptime(), Senders(commands)
    for game_id, waiting in by_game.items():
        if isinstance(opening := waiting[0].command.what, Opening):
            drafts.append(Draft.opening(waiting[0].command, opening))
            _conclude(waiting, drafts[-1].table)
            continue
        table = found.get(game_id) or NoSuchGame()
        if isinstance(table, Exception):
            _conclude(waiting, table)
            continue
        draft = _decide(table, waiting, uptime, senders)
        if draft.decisions:
            drafts.append(draft)
        elif game_id in cached:  # a refusal on a cached state may be wrong, and no write is going to check it
            _retry_uncached([pending for pending in waiting if pending.result is not Again.SOON])
        else:
            state_cache.put(table)
    for group in store.groups(drafts):
        _store(group, by_game)
    return [pending.result for pending in everything]


class _Pending:
    def __init__(self, command: Command) -> None:
        self.command = command
        self.result: Result = Again.AT_ONCE


def _decide(table: GameSnapshot, waiting: list[_Pending], uptime: Uptime, senders: Senders) -> Draft:
    draft = Draft(table)
    for pending in waiting:
        try:
            if not senders.may_still_send(pending.command, draft.table):
                raise TokenOutdated
            draft.take(pending.command, uptime)
        except NotYet:
            pending.result = Again.SOON
        except Exception as refusal_or_fault:
            pending.result = refusal_or_fault
        else:
            pending.result = draft.table
    return draft


def _store(drafts: list[Draft], by_game: dict[str, list[_Pending]]) -> None:
    try:
        stored = store.save(drafts)
    except Exception as error:
        _fail([pending for draft in drafts for pending in by_game[draft.table.id]], error)
        return
    announce([draft for draft in drafts if draft.table.id in stored])
    for draft in drafts:
        waiting = by_game[draft.table.id]
        if draft.table.id in stored:
            _conclude([pending for pending in waiting if isinstance(pending.result, GameSnapshot)], draft.table)
        else:
            _retry_uncached(waiting)


def _fail(waiting: list[_Pending], error: Exception) -> None:
    locked = database.met_a_lock(error)
    if len(waiting) > 1 and (locked or not isinstance(error, database.UNREACHABLE)):
        for pending in waiting:  # each alone, so that only the culprit fails
            (pending.result,) = attempt([pending.command])
    else:
        _conclude(waiting, Again.SOON if locked else error)


def _retry_uncached(waiting: list[_Pending]) -> None:
    """Has these commands decided again, on their game as the database has it."""
    for pending in waiting:
        state_cache.delete(pending.command.game_id)
    _conclude(waiting, Again.AT_ONCE)


def _conclude(waiting: list[_Pending], result: Result) -> None:
    for pending in waiting:
        pending.result = result
