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

_PENALTIES = ("named", *Suit, "punishment", "status", "settled_at")
_GAMES = (
    *("game", "finished_at", "outcome", "players", "traveling_card", "winner", "loser", "reaction_ms", "rating"),
    *_PENALTIES,
    *("player_labels", "winner_label", "loser_label"),
)
_PUNISHMENTS = ("game", "finished_at", "winner", "loser", *_PENALTIES, "winner_label", "loser_label")


def of_games(name: str, batches: Batches, zone: tzinfo, separator: str) -> StreamingHttpResponse:
    rows = ([_game_row(game, zone) for game in batch] for batch in batches)
    return csv_response(f"vatra-games-{name}.csv", _GAMES, rows, separator)


def of_punishments(name: str, batches: Batches, zone: tzinfo, separator: str) -> StreamingHttpResponse:
    rows = ([_punishment_row(game, zone) for game in batch] for batch in batches)
    return csv_response(f"vatra-punishments-{name}.csv", _PUNISHMENTS, rows, separator)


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
