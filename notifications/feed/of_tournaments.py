"""The entries about tournaments."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import Signal

from games.rules.values import Value
from games.simulation import is_simulating
from notifications.feed import shapes
from notifications.models import Entry
from tournaments import signals, standings
from tournaments.models import Tournament
from vatra_service.common import clock

SHAPES: dict[Signal, type[shapes.ShownEntry]] = {
    signals.round_started: shapes.RoundStartedEntry,
    signals.decided: shapes.TournamentFinishedEntry,
}


def write(signal: Signal, tournament: Tournament, **rest: Any) -> None:
    if not is_simulating():
        facts = {"round": tournament.round}
        Entry.objects.create(type=shapes.type_of(SHAPES[signal]), subject=tournament.pk, facts=facts, at=clock.now())


def describe(entries: Sequence[Entry]) -> list[Value]:
    tournaments = Tournament.objects.in_bulk({entry.subject for entry in entries})
    return [_data(entry, tournaments[entry.subject]) for entry in entries]


def _data(entry: Entry, tournament: Tournament) -> Value:
    heading = (str(tournament.pk), tournament.name, entry.facts["round"])
    if shapes.SHAPES[entry.type] is shapes.RoundStartedEntry:
        return shapes.FeedTournament(*heading)
    # As they were then, for a tournament that was given another round afterwards.
    return shapes.FinishedFeedTournament(*heading, standings.of_tournament(tournament, entry.facts["round"]).shown())
