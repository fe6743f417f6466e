from functools import cache
from zoneinfo import ZoneInfo, available_timezones


def named(typed: str) -> ZoneInfo | None:
    """In any letter case, and with spaces for underscores."""
    name = _names().get(typed.strip().lower().replace(" ", "_"))
    return ZoneInfo(name) if name else None


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
