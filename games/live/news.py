"""The message that tells other processes of a commit. It holds secrets, and is filtered for each follower."""

import uuid
from typing import NamedTuple

import msgspec

from games.models.formats import FORMAT
from games.outbound.tables import Table
from games.rules.events import Entry
from games.rules.values import Value

CHANNEL = f"vatra:games:{FORMAT}"
THIS_PROCESS = uuid.uuid4().hex


class News(Value, frozen=True):
    table: Table
    entries: list[Entry]


class Envelope(NamedTuple):
    """Can be read without decoding the news, which most processes have no follower for."""

    sender: str
    game_id: str
    seq: int
    payload: bytes

    def news(self) -> News:
        return _decoder.decode(self.payload)


_decoder = msgspec.json.Decoder(News)


def pack(news: News) -> bytes:
    return f"{THIS_PROCESS} {news.table.id} {news.table.state.seq} ".encode() + msgspec.json.encode(news)


def unpack(message: bytes) -> Envelope:
    sender, game_id, seq, payload = message.split(b" ", 3)
    return Envelope(sender.decode(), game_id.decode(), int(seq), payload)
