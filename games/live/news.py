"""The message that tells other processes of a commit. It holds secrets, and is filtered for each follower."""

import uuid
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from games.live import installation
from games.models.formats import FORMAT
from games.rules.events import Entry
from games.rules.values import Value
from games.selectors.tables import Table

CHANNEL = f"vatra:games:{FORMAT}"
_THIS_PROCESS = uuid.uuid4().hex.encode()


class News(Value, frozen=True):
    table: Table
    entries: list[Entry]


class Envelope(NamedTuple):
    """Can be read without decoding the news, which most processes have no follower for."""

    game_id: str
    seq: int
    payload: bytes

    def news(self) -> News:
        return _decoder.decode(self.payload)


_decoder = msgspec.json.Decoder(News)


def pack(*batch: News) -> bytes:
    """A line for the sender, and one for each piece of news. JSON never holds a raw line break."""
    lines = (f"{news.table.id} {news.table.state.seq} ".encode() + msgspec.json.encode(news) for news in batch)
    return b"\n".join([_THIS_PROCESS + installation.name, *lines])


def from_others(message: bytes) -> Iterator[Envelope]:
    sender, *lines = message.split(b"\n")
    process, home = sender[: len(_THIS_PROCESS)], sender[len(_THIS_PROCESS) :]
    if home and home == installation.name and process != _THIS_PROCESS:
        for line in lines:
            game_id, seq, payload = line.split(b" ", 2)
            yield Envelope(game_id.decode(), int(seq), payload)
