"""What each seat is called. The name says who is punished, so no two at a table may look alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

from games.rules.state import Seat
from games.selectors.snapshots import GameSnapshot, Name
from vatra_service.common import text

_BOT_NAMES = "Blaze Ember Flint Spark Cinder Ash Smoke Coal Flare Torch Kindle Soot Glow".split()  # noqa: SIM905


def bot_name(seat: int) -> str:
    return f"{_BOT_NAMES[seat]} (bot)"


def name_of(table: GameSnapshot, seat: Seat) -> Name:
    return table.names[seat.player_id] if seat.player_id else Name(None, bot_name(seat.number))


def labels(table: GameSnapshot) -> dict[int, str]:
    """By seat. A bot keeps its name, and so does whoever has had theirs at this table for longest."""
    seats = sorted(table.state.seats, key=lambda seat: (seat.bot is None, max(seat.joined_seq, seat.renamed_seq)))
    given = _told_apart_at_a_table(tuple([name_of(table, seat) for seat in seats]))
    return {seat.number: label for seat, label in zip(seats, given, strict=True)}


def told_apart(names: Sequence[Name]) -> list[str]:
    """A label for each name. Of two names that look alike, the earlier stays as it is."""
    # 1.0.0 took some names that show as nothing.
    wanted = [name.display_name if text.visible(name.display_name) else str(name.username) for name in names]
    looks = [text.skeleton(name) for name in wanted]
    taken, seen, given = set(looks), set(), []
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for name, look in zip(wanted, looks, strict=True):
        label = name
        if look in seen:
            label = next(each for number in numbers[look] if text.skeleton(each := f"{name} {number}") not in taken)
            taken.add(text.skeleton(label))
        seen.add(look)
        given.append(label)
    return given


_told_apart_at_a_table = lru_cache(maxsize=4096)(told_apart)
