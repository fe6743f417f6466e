"""A registered player takes over all that a guest had, as if it had been theirs from the start."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Exists, JSONField, OuterRef, Q, TextField, Value
from django.db.models.functions import Cast, Replace
from django.dispatch import Signal
from django.utils.translation import gettext_lazy as _

from games import engine
from games.live import outdated_views
from games.models import Agreement, Ban, Event, Game, Seat
from games.rules.commands import FreeSeat, NoteRename
from games.rules.state import Phase
from games.services import account_effects, lobby, locking
from games.stats import merging
from players import accounts, problems, tokens
from players.models import Player
from vatra_service.api.problems import ACCOUNT_SUSPENDED, Problem, invalid

# With the `player` and the `guest`. The guest's tournaments and games are locked, and the player's organised lobbies.
adopting = Signal()

_NAME_A_PLAYER = ("table_opened", "player_joined", "player_left", "player_banned", "player_excused")


@transaction.atomic
def adopt(player: Player, token: str) -> int:
    """Returns how many games were changed."""
    guest = _locked_with(player, token)
    organised = Game.objects.filter(seats__player=player, phase=Phase.LOBBY).exclude(organiser=None)
    locking.lock_and_outdate(
        lambda: _games_of(guest) + account_effects.lobbies_awaiting(guest) + locking.ids_of(organised), guest
    )
    game_ids, awaiting = sorted(_games_of(guest)), account_effects.lobbies_awaiting(guest)
    # First, as a table may start when a tournament frees the double's seat, and that game is the player's own.
    Seat.objects.filter(player=guest).exclude(game__phase=Phase.LOBBY).update(adopted=True)
    adopting.send(Player, player=player, guest=guest)
    if _have_met(player, guest):  # only now, as a tournament that had seated both has freed one of the seats
        raise problems.SHARED_A_GAME(_("You and that guest have sat at one table, so you cannot become one player."))
    if player.member:
        _leave_quick_tables(guest)
    _rewrite(game_ids, str(guest.pk), str(player.pk))
    if player.member and player.private:
        left = Game.objects.filter(pk__in=game_ids).exclude(seats__player=guest).exclude(organiser=guest)
        left.update(left_by_member=True)
    _move_rows(guest, player)
    merging.merge(guest.pk, into=player.pk)
    lobby.require_room({str(player.pk)})
    lobby.require_room_to_organise({str(player.pk)})
    guest.delete()
    new_name = player.display_name != guest.display_name
    # Only the guest's games: the player's own are not locked, and to wait for one now would be out of order.
    to_tell = sorted(set(account_effects.games_to_tell(player, new_name)).intersection(game_ids))
    engine.tell_all(to_tell, NoteRename(str(player.pk), new_name))
    outdated_views.announce(awaiting)
    return len(game_ids)


def _locked_with(player: Player, token: str) -> Player:
    """Locks the player and the token's guest, and returns the guest."""
    digest = tokens.digest_of(token)
    if guest := Player.objects.filter(guest=True, tokens__digest=digest, tokens__scope="").first():
        if guest.suspended_at:
            raise ACCOUNT_SUSPENDED(_("That guest is suspended. Ask the server's staff."))
        with suppress(Problem):  # a 401 would tell the caller that their own token has ended
            accounts.lock_all({str(player.pk), str(guest.pk)})
            if (guest := tokens.bearer_of(digest).player).guest:
                return guest
    raise invalid("token", _("That is no guest's token."))


def _have_met(one: Player, other: Player) -> bool:
    """A ban counts, or someone could come back as a guest and then adopt that seat."""
    pair = (one.pk, other.pk)
    banned = Ban.objects.filter(player_id__in=pair, game__seats__player__in=pair)
    return Seat.objects.filter(player=one, game__seats__player=other).exists() or banned.exists()


def _leave_quick_tables(guest: Player) -> None:
    """Members do not share a quick table with strangers, and the guest is about to become a member."""
    waiting = Game.objects.filter(quick=True, phase=Phase.LOBBY, seats__player=guest)
    engine.tell_all(locking.ids_of(waiting), FreeSeat(str(guest.pk)))


def _games_of(guest: Player) -> list[str]:
    rows = [model.objects.filter(player_id=guest.pk).values_list("game_id") for model in (Seat, Agreement, Ban)]
    opened = Game.objects.filter(Q(organiser=guest) | Q(reference_owner=guest)).values_list("id")
    return [str(game_id) for (game_id,) in opened.union(*rows)]


def _rewrite(game_ids: list[str], old_id: str, new_id: str) -> None:
    """Replaces the id in both the state and the log, so a replay still gives the state. Neither holds typed text."""
    ids = Value(old_id), Value(new_id)
    Game.objects.filter(pk__in=game_ids).update(state=Replace("state", *ids, output_field=TextField()))
    as_text = Replace(Cast("data", TextField()), *ids, output_field=TextField())
    Event.objects.filter(game__pk__in=game_ids, type__in=_NAME_A_PLAYER).update(data=Cast(as_text, JSONField()))


def _move_rows(guest: Player, player: Player) -> None:
    Seat.objects.filter(player=guest).update(player=player)
    Game.objects.filter(organiser=guest).update(organiser=player)
    Game.objects.filter(reference_owner=guest).update(reference_owner=player)
    # The two may have been in one lobby in turn, and have agreed to the same revision.
    twice = Exists(Agreement.objects.filter(player=player, game=OuterRef("game"), revision=OuterRef("revision")))
    Agreement.objects.filter(Q(twice), player=guest).delete()
    Agreement.objects.filter(player=guest).update(player=player)
    bans = Ban.objects.filter(player_id=guest.pk)
    Ban.objects.bulk_create([Ban(player_id=player.pk, game_id=ban.game_id) for ban in bans], ignore_conflicts=True)
    bans.delete()
