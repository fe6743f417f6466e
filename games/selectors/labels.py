"""What each seat is called. The name says who is punished, so no two at a table may look alike."""

from functools import lru_cache
from itertools import count

from games.rules.state import Seat
from games.selectors.tables import Name, Table
from vatra_service.common import text

_BOT_NAMES = "Blaze Ember Flint Spark Cinder Ash Smoke Coal Flare Torch Kindle Soot Glow".split()  # noqa: SIM905


def bot_name(seat: int) -> str:
    return f"{_BOT_NAMES[seat]} (bot)"


def name_of(table: Table, seat: Seat) -> Name:
    return table.names[seat.player_id] if seat.player_id else Name(None, bot_name(seat.number))


def labels(table: Table) -> dict[int, str]:
    """By seat. A bot keeps its name, and so does whoever has had theirs at this table for longest."""
    seats = sorted(table.state.seats, key=lambda seat: (seat.bot is None, max(seat.joined_seq, seat.renamed_seq)))
    told_apart = _told_apart(tuple([name_of(table, seat) for seat in seats]))
    return {seat.number: label for seat, label in zip(seats, told_apart, strict=True)}


@lru_cache(maxsize=4096)
def _told_apart(names: tuple[Name, ...]) -> list[str]:
    # 1.0.0 took some names that show as nothing.
    wanted = [name.display_name if text.visible(name.display_name) else str(name.username) for name in names]
    looks = [text.skeleton(name) for name in wanted]
    taken, given = set(looks), []
    for place, name in enumerate(wanted):
        label = name
        if looks[place] in looks[:place]:
            label = next(each for number in count(2) if text.skeleton(each := f"{name} {number}") not in taken)
            taken.add(text.skeleton(label))
        given.append(label)
    return given
