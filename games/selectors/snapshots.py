"""Reads a game together with the names and texts that its state only refers to."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import TextField, UUIDField
from django.db.models.functions import Cast
from msgspec.structs import asdict, replace

from games.models import Event, Game, Terms, formats
from games.rules.events import LoggedEvent
from games.rules.state import Phase, State
from games.rules.values import Moment, Value
from vatra_service.common.clock import to_ms
from vatra_service.db.compiled import Among, CompiledQuery, Parameter


class Name(Value, frozen=True):
    username: str | None  # None once the account is erased
    display_name: str
    revocations: int = 0
    automated: bool = False
    private: bool = False
    member: bool = False
    suspended_at: datetime | None = None


class Penalties(Value, frozen=True):
    spades: str
    hearts: str
    diamonds: str
    clubs: str


class Reference(Value, frozen=True):
    """What whoever opened a table noted on it, for themselves alone."""

    text: str
    owner_id: str


class GameSnapshot(Value, frozen=True):
    """A game as it was at one version, secrets included."""

    id: str
    code: str
    version: int
    stamp: int
    state: State
    wakes: dict[int, Moment]
    plan: str | None
    penalties: Penalties
    names: dict[str, Name]  # by player id, of the seated and the organiser
    translations: str = "{}"  # of the penalties. Left as JSON, which no move needs to read
    on_screen: bool = False
    host_seen_at: Moment = 0
    name: str = ""
    reference: Reference | None = None
    created_at: Moment = 0
    finished_at: Moment | None = None
    left_by_member: bool = False
    circle: str | None = None
    last_game: "GameSnapshot | None" = None  # in a rematch's lobby

    def penalties_in(self, language: str) -> Penalties:
        return _translated(self.penalties, self.translations, language)

    def terms(self) -> Terms:
        """A copy of the stored row's texts, without a query."""
        translations = json.loads(self.translations)
        return Terms(plan_id=self.plan, on_screen=self.on_screen, translations=translations, **asdict(self.penalties))


@lru_cache(maxsize=1024)  # most tables share a few plans
def _translated(penalties: Penalties, translations: str, language: str) -> Penalties:
    return replace(penalties, **json.loads(translations).get(language, {}))


_COLUMNS: tuple[Any, ...] = (
    *("id", "code", "version", "stamp", "format", "state", "wakes", "host_seen_at"),
    *("name", "reference", "reference_owner_id", "created_at", "finished_at", "left_by_member", "circle_id"),
    *(
        "terms__plan_id",
        "terms__on_screen",
        Cast("terms__translations", TextField()),
        *(f"terms__{s}" for s in Penalties.__struct_fields__),
    ),
    *("organiser_id", *(f"organiser__{name}" for name in Name.__struct_fields__)),
    *("seats__player_id", *(f"seats__player__{name}" for name in Name.__struct_fields__)),
)
_LIVE, _HEADING, _TERMS, _ORGANISER, _SEAT = slice(0, 8), slice(8, 15), slice(15, 22), slice(22, 30), slice(30, 38)
_one_game = CompiledQuery(lambda: Game.objects.filter(pk=Parameter(UUIDField())).values_list(*_COLUMNS))
_some_games = CompiledQuery(lambda: Game.objects.filter(Among("pk")).values_list(*_COLUMNS))


def find(game_id: str) -> GameSnapshot | None:
    rows = _one_game(game_id)
    return _with_last_games([_table(rows)])[0] if rows else None


def load(game_id: str) -> GameSnapshot:
    return _with_last_games([_table(_one_game(game_id))])[0]


def load_many(game_ids: Collection[Any]) -> list[GameSnapshot]:
    """In the order of `game_ids`, in one query, and another if a rematch's lobby is among them."""
    rows = _rows_by_game(game_ids)
    return _with_last_games([_table(rows[game_id]) for game_id in map(str, game_ids) if game_id in rows])


def load_each(game_ids: Collection[Any]) -> dict[str, GameSnapshot | Exception]:
    """By id. A game that cannot be read gives its exception, so that it does not hold up the others."""
    found: dict[str, GameSnapshot | Exception] = {}
    for game_id, rows in _rows_by_game(game_ids).items():
        try:
            found[game_id] = _table(rows)
        except formats.UNREADABLE as error:
            found[game_id] = error
    readable = [table for table in found.values() if isinstance(table, GameSnapshot)]
    return found | {table.id: table for table in _with_last_games(readable)}


def logged_events(game_id: str, after: int, through: int) -> list[LoggedEvent]:
    if after >= through:
        return []
    events = Event.objects.filter(game__pk=game_id, seq__gt=after, seq__lte=through).order_by("seq")
    return [formats.read_event(*row) for row in events.values_list("format", "data")]


def _with_last_games(tables: list[GameSnapshot]) -> list[GameSnapshot]:
    wanted = {each.id: of.game for each in tables if (of := each.state.rematch_of) and each.state.phase is Phase.LOBBY}
    if not wanted:
        return tables
    found = {
        game_id: last for game_id, last in load_each(set(wanted.values())).items() if isinstance(last, GameSnapshot)
    }
    return [replace(each, last_game=found.get(wanted[each.id])) if each.id in wanted else each for each in tables]


def _rows_by_game(game_ids: Collection[Any]) -> dict[str, list[Any]]:
    if not game_ids:
        return {}
    found = _one_game(*game_ids) if len(game_ids) == 1 else _some_games(game_ids)  # the first has a better plan
    rows = defaultdict(list)
    for row in found:
        rows[str(row[0])].append(row)
    return rows


def _table(rows: Sequence[Sequence[Any]]) -> GameSnapshot:
    game_id, code, version, stamp, format, state, wakes, host_seen_at = rows[0][_LIVE]
    name, reference, reference_owner, created_at, finished_at, left_by_member, circle = rows[0][_HEADING]
    plan, on_screen, translations, *penalties = rows[0][_TERMS]
    people = [rows[0][_ORGANISER], *(row[_SEAT] for row in rows)]
    return GameSnapshot(
        id=str(game_id),
        code=code,
        version=version,
        stamp=stamp,
        state=formats.read_state(format, state),
        wakes=formats.read_wakes(wakes),
        plan=plan,
        penalties=Penalties(*penalties),
        names={str(player_id): Name(*named) for player_id, *named in people if player_id},
        translations=translations,
        on_screen=on_screen,
        host_seen_at=host_seen_at,
        name=name,
        reference=reference_owner and Reference(reference, str(reference_owner)),
        created_at=to_ms(created_at),
        finished_at=finished_at and to_ms(finished_at),
        left_by_member=left_by_member,
        circle=circle and str(circle),
    )
