"""What erasing, suspending or renaming an account does to its games."""

from contextlib import suppress

from django.db import transaction
from django.db.models import F, Q

from games.models import Game
from games.models.choices import among
from games.outbound import tables
from games.rules.commands import Leave, NoteRename, SettleByStaff
from games.rules.refusals import Refusal
from games.rules.state import UNFINISHED, PunishmentStatus
from games.services import write_path
from players import accounts
from players.models import Player
from vatra_service.common import clock

_OWED = Q(punishment__status=PunishmentStatus.OWED)


@transaction.atomic
def erase(player: Player) -> None:
    """Leaves the open games, forgives what is owed either way, and makes the account anonymous."""
    game_ids = _hold_games(player, among("phase", UNFINISHED) | _OWED)
    accounts.anonymise(player)
    _leave(player, game_ids)
    theirs = Q(punishment__winner__player=player) | Q(punishment__loser__player=player)
    for game_id in Game.objects.filter(_OWED, theirs, pk__in=game_ids).values_list("id", flat=True):
        write_path.order(tables.load(str(game_id)), SettleByStaff(PunishmentStatus.FORGIVEN))


@transaction.atomic
def suspend(player: Player) -> None:
    game_ids = _hold_games(player, among("phase", UNFINISHED))
    Player.objects.filter(pk=player.pk, suspended_at=None).update(suspended_at=clock.now())
    _leave(player, game_ids)


@transaction.atomic
def announce_rename(player: Player) -> None:
    """Sends the new names to everyone who follows the player's open games. The event itself holds no name."""
    for table in tables.load_many(_hold_games(player, among("phase", UNFINISHED) | _OWED)):
        write_path.order(table, NoteRename(str(player.pk)))


def _hold_games(player: Player, which: Q) -> list[str]:
    """Stops the player from taking a new seat, and makes any write in flight to these games of theirs start over."""
    Player.objects.select_for_update(no_key=True).values("pk").get(pk=player.pk)
    games = Game.objects.filter(which, seats__player=player).order_by("created_at", "id")
    game_ids = [str(game_id) for game_id in games.values_list("id", flat=True)]
    for game_id in game_ids:
        Game.objects.filter(pk=game_id).update(version=F("version") + 1)
    return game_ids


def _leave(player: Player, game_ids: list[str]) -> None:
    for table in tables.load_many(game_ids):
        with suppress(Refusal):  # they had left already, or the game is over
            write_path.play(table, str(player.pk), Leave())
