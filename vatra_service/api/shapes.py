"""Answers are typed structs: the same class is rendered to JSON and described in the API's reference."""

from datetime import datetime
from typing import Annotated

import msgspec

Timestamp = Annotated[str, msgspec.Meta(extra_json_schema={"format": "date-time"})]


class Shape(msgspec.Struct, frozen=True):
    pass


def timestamp(moment: datetime) -> Timestamp:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
