from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated

import msgspec

Moment = int  # milliseconds since the Unix epoch
Timestamp = Annotated[str, msgspec.Meta(extra_json_schema={"format": "date-time"})]
Uuid = Annotated[str, msgspec.Meta(extra_json_schema={"format": "uuid"})]


class Value(msgspec.Struct, frozen=True, gc=False):
    # Immutable, and so part of no reference cycle that the garbage collector would have to find.
    pass


@lru_cache(maxsize=1024)  # every seat's update has the same few
def timestamp(moment: Moment) -> Timestamp:
    seconds, milliseconds = divmod(moment, 1000)
    return f"{_to_the_second(seconds)}.{milliseconds:03}Z"


@lru_cache(maxsize=1024)
def _to_the_second(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()[:19]
