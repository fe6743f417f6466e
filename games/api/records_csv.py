"""Finished games and their punishments, as spreadsheets."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo

from django.http import StreamingHttpResponse

from games.rules.cards import Suit
from games.rules.values import Timestamp
from games.stats.records import PunishmentRecord, TableRecord
from vatra_service.api.shapes import timestamp
from vatra_service.api.spreadsheets import csv_response

Batches = Iterable[Sequence[TableRecord]]

_GAME = {"game": "The game's id", "finished_at": "When it finished, in `tz`"}
_NAMES = {"winner": "The winner's display name", "loser": "The loser's display name"}
_LABELS = {"winner_label": "The winner's label", "loser_label": "The loser's label"}
_PENALTIES = {
    "named": "The card that the loser named",
    **{suit.value: f"How many penalties of {suit} were drawn" for suit in Suit},
    "punishment": "The penalties in words",
    "status": "`owed`, `served` or `forgiven`",
    "settled_at": "When the punishment was settled, in `tz`",
}
GAME_COLUMNS = {
    **_GAME,
    "outcome": "`won`, `lost` or `safe`, for the player. In a circle or a tournament, the player is you",
    "players": "Everyone's display names, with `; ` between",
    "traveling_card": "`true` or `false`",
    **_NAMES,
    "reaction_ms": "The player's counted time in the last race",
    "rating": "The player's rating after a rated game",
    **_PENALTIES,
    "player_labels": "Everyone's labels, which tell apart names that look alike",
    **_LABELS,
}
PUNISHMENT_COLUMNS = _GAME | _NAMES | _PENALTIES | _LABELS


def of_games(name: str, batches: Batches, zone: tzinfo, separator: str) -> StreamingHttpResponse:
    rows = ([_game_row(game, zone) for game in batch] for batch in batches)
    return csv_response(f"vatra-games-{name}.csv", GAME_COLUMNS, rows, separator)


def of_punishments(name: str, batches: Batches, zone: tzinfo, separator: str) -> StreamingHttpResponse:
    rows = ([_punishment_row(game, zone) for game in batch] for batch in batches)
    return csv_response(f"vatra-punishments-{name}.csv", PUNISHMENT_COLUMNS, rows, separator)


def _game_row(game: TableRecord, zone: tzinfo) -> Iterator[object]:
    punishment = game.punishment
    yield from (game.id, _in_zone(game.finished_at, zone), game.outcome)
    yield "; ".join(seat.display_name for seat in game.seats)
    yield from (game.options.traveling_card, punishment.winner.display_name, punishment.loser.display_name)
    yield from (game.reaction_ms, game.rating, *_penalties(punishment, zone))
    yield from ("; ".join(seat.label for seat in game.seats), punishment.winner.label, punishment.loser.label)


def _punishment_row(game: TableRecord, zone: tzinfo) -> Iterator[object]:
    winner, loser = game.punishment.winner, game.punishment.loser
    yield from (game.id, _in_zone(game.finished_at, zone), winner.display_name, loser.display_name)
    yield from (*_penalties(game.punishment, zone), winner.label, loser.label)


def _penalties(punishment: PunishmentRecord, zone: tzinfo) -> Iterator[object]:
    yield from (punishment.named, *(item.count for item in punishment.items))
    yield "; ".join(f"{item.count} x {item.text}" for item in punishment.items if item.count)
    yield from (punishment.status, punishment.settled_at and _in_zone(punishment.settled_at, zone))


def _in_zone(time: Timestamp, zone: tzinfo) -> Timestamp:
    return timestamp(datetime.fromisoformat(time).astimezone(zone))
