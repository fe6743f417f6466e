from games.rules.events import Entry, type_of
from games.rules.visibility import event_view
from vatra_service.common.metrics import Count, Durations

EVENTS = Count("vatra_events", "Committed game events.", ("type",))
TIMER_LATENESS = Durations("vatra_timer_lateness_seconds", "From when a timer was due until it was applied.", "timer")


def count_events(entries: list[Entry]) -> None:
    for entry in entries:
        EVENTS.add(type_of(event_view(entry.event, seat=None)))  # the API's name for it
