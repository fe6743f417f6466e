"""What erasing, suspending or renaming an account does to its games."""

from collections.abc import Iterable
from contextlib import suppress

from django.db import transaction
from django.db.models import F, Q

from games.engine import write_path
from games.models import Game
from games.models.choices import among
from games.rules.commands import Leave, NoteRename, SettleByStaff
from games.rules.refusals import Refusal
from games.rules.state import UNFINISHED, PunishmentStatus
from games.services.readable import readable_tables
from players import accounts
from players.models import Player
from vatra_service.common import clock

_OWED = Q(punishment__status=PunishmentStatus.OWED)


@transaction.atomic
def erase(player: Player) -> None:
    """Leaves the open games, forgives what is owed either way, and makes the account anonymous."""
    theirs = Q(punishment__winner__player=player) | Q(punishment__loser__player=player)
    # Settled punishments are held too, as staff could be making one owed again at this moment.
    held = Game.objects.filter(pk__in=_hold_games(player, among("phase", UNFINISHED) | _OWED | theirs))
    accounts.anonymise(player)
    _leave(
        player,
        held.filter(among("phase", UNFINISHED) | _OWED).order_by("created_at", "id").values_list("id", flat=True),
    )
    for table in readable_tables(held.filter(_OWED, theirs).values_list("id", flat=True)):
        write_path.order(table, SettleByStaff(PunishmentStatus.FORGIVEN))


@transaction.atomic
def suspend(player: Player) -> None:
    game_ids = _hold_games(player, among("phase", UNFINISHED))
    Player.objects.filter(pk=player.pk, suspended_at=None).update(suspended_at=clock.now())
    _leave(player, game_ids)


@transaction.atomic
def announce_rename(player: Player) -> None:
    """Sends the new names to everyone who follows the player's open games. The event itself holds no name."""
    for table in readable_tables(_hold_games(player, among("phase", UNFINISHED) | _OWED)):
        write_path.order(table, NoteRename(str(player.pk)))


def _hold_games(player: Player, which: Q) -> list[str]:
    """Stops the player from taking a new seat, and makes any write in flight to these games of theirs start over."""
    Player.objects.select_for_update(no_key=True).values("pk").get(pk=player.pk)
    games = Game.objects.filter(which, seats__player=player).order_by("created_at", "id")
    game_ids = [str(game_id) for game_id in games.values_list("id", flat=True)]
    # Locked by id, so that a game which finishes while we wait for it is still among them.
    held = Game.objects.filter(pk__in=game_ids)
    list(held.order_by("created_at", "id").select_for_update(no_key=True).values_list("id"))
    held.update(version=F("version") + 1)
    return game_ids


def _leave(player: Player, game_ids: Iterable[object]) -> None:
    for table in readable_tables(game_ids):
        with suppress(Refusal):  # they had left already, or the game is over
            write_path.play(table, str(player.pk), Leave())
