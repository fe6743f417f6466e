"""What erasing, suspending, renaming or signing out of an account does to its games."""

import secrets
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.dispatch import Signal

from games import engine
from games.models import Game, Seat
from games.models.choices import among
from games.rules.commands import CallOff, Excuse, Leave, NoteRename, SettleByStaff
from games.rules.state import UNFINISHED, PunishmentStatus
from games.selectors import snapshots
from players import accounts
from players.models import Player
from vatra_service.common import text

stopping = Signal()  # with the locked `player`, before their games are held. `for_good` if they are being erased
renamed = Signal()  # with the `player`, who has a new display name

_OWED = Q(punishment__status=PunishmentStatus.OWED)


@transaction.atomic
def erase(player: Player) -> None:
    """Leaves the open games, forgives what is owed either way, and makes the account anonymous."""
    stopping.send(Player, player=_locked(player), for_good=True)
    theirs = Q(punishment__winner__player=player) | Q(punishment__loser__player=player)
    # Settled punishments are held too, as staff could be making one owed again at this moment.
    opened = Q(reference_owner=player) | (Q(organiser=player) & among("phase", UNFINISHED))
    held = Game.objects.filter(pk__in=_hold_games(player, among("phase", UNFINISHED) | _OWED | theirs, opened))
    accounts.anonymise(player)
    Game.objects.filter(reference_owner=player).update(reference="", reference_owner=None)
    _stop_organising(player)
    engine.tell_all(_ids(held.filter(among("phase", UNFINISHED) | _OWED)), Leave(), str(player.pk))
    engine.tell_all(_ids(held.filter(_OWED, theirs)), SettleByStaff(PunishmentStatus.FORGIVEN))


@transaction.atomic
def suspend(player: Player) -> None:
    stopping.send(Player, player=_locked(player), for_good=False)
    game_ids = _hold_games(player, among("phase", UNFINISHED), Q(organiser=player) & among("phase", UNFINISHED))
    accounts.mark_suspended(player)
    engine.tell_all(game_ids, Excuse(str(player.pk)))
    _stop_organising(player)


def outdate_games(player: Player, **signal: Any) -> None:
    """After a revocation. The next write reads the player anew, which tells their streams to check their tokens."""
    _hold_games(player, among("phase", UNFINISHED))


def announce_rename(player: Player, new_display_name: bool, only: list[str] | None = None) -> int:
    """Sends the new names to everyone who follows the player's open games, and returns how many games were told.

    A game that is over is told only if the player now has the name of someone in it, who must keep their label.
    """
    which = among("phase", UNFINISHED) | _OWED
    if new_display_name:
        which |= Q(pk__in=Seat.objects.filter(player__in=_namesakes(player)).values("game"))
    games = Game.objects.filter(which, seats__player=player)
    game_ids = _ids(games if only is None else games.filter(pk__in=only))
    engine.tell_all(game_ids, NoteRename(str(player.pk), new_display_name))
    if new_display_name and only is None:
        renamed.send(Player, player=player)
    organised = _ids(Game.objects.unfinished().filter(organiser=player)) if only is None else []
    with transaction.atomic():
        hold(organised)  # no event tells of it, but the next one comes with the new name
    return len(game_ids) + len(organised)


def _namesakes(player: Player) -> list[UUID]:
    """Those who have sat at a table with the player, and whose name could be mistaken for theirs."""
    met = Seat.objects.filter(game__seats__player=player, player__isnull=False).exclude(player=player)
    look = text.skeleton(player.display_name)
    names = met.values_list("player", "player__display_name").distinct()
    return [player_id for player_id, name in names if text.skeleton(name) == look]


def _stop_organising(player: Player) -> None:
    """Calls off the lobbies that nobody else could start."""
    organised = _ids(Game.objects.unfinished().filter(organiser=player))
    unhosted = [table.id for table in snapshots.load_many(organised) if table.state.host is None]
    engine.tell_all(unhosted, CallOff(), str(player.pk))


def _locked(player: Player) -> Player:
    return Player.objects.select_for_update(no_key=True).get(pk=player.pk)


def _hold_games(player: Player, which: Q, also: Q | None = None) -> list[str]:
    """Stops the player from taking a new seat, and makes any write in flight to these games of theirs start over.

    Those in `also` need no seat of theirs. They are held in the same go, to keep the order, and not returned.
    """
    game_ids = _ids(Game.objects.filter(which, seats__player=_locked(player)))
    # By id, so that a game which finishes while we wait for it is still among them.
    hold(game_ids + (_ids(Game.objects.filter(also)) if also else []))
    return game_ids


def hold(game_ids: list[str]) -> None:
    held = Game.objects.filter(pk__in=game_ids)
    list(held.order_by("created_at", "id").select_for_update(no_key=True).values_list("id"))
    held.update(version=F("version") + 1, stamp=secrets.randbits(63))


def _ids(games: QuerySet[Game]) -> list[str]:
    return [str(game_id) for game_id in games.order_by("created_at", "id").values_list("id", flat=True)]
