import logging
import warnings
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import tzlocal


def named(typed: str) -> ZoneInfo | None:
    """In any letter case, and with spaces for underscores."""
    name = _names().get(typed.strip().lower().replace(" ", "_"))
    return ZoneInfo(name) if name else None


def of_this_machine() -> str:
    """UTC where the machine names no zone, or contradicts itself."""
    logging.getLogger("tzlocal").setLevel(logging.ERROR)  # or every command would remark on a stale /etc/timezone
    try:
        with warnings.catch_warnings(action="ignore"):
            return ZoneInfo(tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, ValueError, OSError):
        return "UTC"


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
