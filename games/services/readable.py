"""For work on many games, which one game that cannot be read must not hold up."""

from collections.abc import Iterable, Iterator

import msgspec
import structlog

from games.models.formats import UnknownFormat
from games.selectors import tables
from games.selectors.tables import Table

UNREADABLE = (UnknownFormat, msgspec.DecodeError)

log = structlog.get_logger(__name__)


def readable_tables(game_ids: Iterable[object]) -> Iterator[Table]:
    for game_id in map(str, game_ids):
        try:
            table = tables.load(game_id)
        except UNREADABLE:
            log.warning("unreadable_game_skipped", game_id=game_id)
        else:
            yield table
