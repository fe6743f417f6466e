"""Joining a tournament, agreeing to its terms and leaving it. The caller has locked the tournament."""

from typing import Any

from django.db.models import Count, QuerySet, UUIDField
from django.utils.translation import gettext_lazy as _

from circles.models import Member
from games import engine
from games.models import Agreement
from games.rules.commands import FreeSeat, GiveSeatBack
from games.rules.state import Phase
from games.services import locking
from players import rates
from players.invitations import Invitation
from players.models import Player
from tournaments import problems, scoring, selectors
from tournaments.models import MOST_ENTRANTS, Entrant, Place, Tournament
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.db.compiled import CompiledQuery, Parameter, totals

# A hall's phones all enter at once, so these are built only once.
_TOURNAMENT = Parameter(UUIDField())
_entry = CompiledQuery(lambda: Entrant.objects.filter(tournament=_TOURNAMENT, player=Parameter(UUIDField(), 1)))
_entered = CompiledQuery(lambda: totals(Entrant.objects.filter(tournament=_TOURNAMENT), Count("pk")))


def join(tournament: Tournament, player: Player) -> None:
    """Someone who left comes back with their points, and agrees anew."""
    if tournament.circle_id and not Member.objects.current().filter(circle=tournament.circle_id, player=player):
        raise NOT_ALLOWED(_("This tournament is only for the members of its circle."), {"case": "circle"})
    entrant = _find(tournament, player.pk)
    if entrant and not entrant.left:
        return
    problems.require_unfinished(tournament)
    if entrant and entrant.removed:
        raise NOT_ALLOWED(_("The organiser has removed you from this tournament."), {"case": "removed"})
    if entrant is None and _is_full(tournament):
        _make_room(tournament)
    entrant = entrant or Entrant(tournament=tournament, player=player)
    entrant.left, entrant.agreed_to = False, 0
    entrant.save()
    tournament.note_change()


def agree(tournament: Tournament, player: Player, revision: int | None = None) -> None:
    """Someone who has come back gets their seat again, if their table has not started."""
    entrant = _entrant_of(tournament, player)
    if entrant.left:
        raise problems.NOT_ENTERED(_("You have left this tournament. Join it again first."))
    problems.require_unfinished(tournament)
    if revision not in (None, tournament.revision):
        sentence = _("The terms are at revision %(revision)s. Read them and agree to those.")
        raise problems.TERMS_CHANGED(sentence, {"revision": tournament.revision})
    if entrant.agreed_to != tournament.revision:
        entrant.agreed_to = tournament.revision
        entrant.save()
        tournament.note_change()
        if tournament.round and selectors.ready(tournament).filter(pk=entrant.pk).exists():
            game_ids = _lock_waiting_table(entrant)
            was_there = Agreement.objects.filter(game__in=game_ids, player=player).exists()
            engine.tell_all(game_ids, GiveSeatBack(str(player.pk), was_there))


def leave(tournament: Tournament, player: Player) -> None:
    _take_out(tournament, _entrant_of(tournament, player), removed=False)


def remove(tournament: Tournament, player_id: str, ban: bool) -> None:
    entrant = _other_entrant(tournament, player_id)
    _take_out(tournament, entrant, removed=ban and entrant.player_id != tournament.organiser_id)


def lift_ban(tournament: Tournament, player_id: str) -> None:
    entrant = _other_entrant(tournament, player_id)
    if entrant.removed:
        entrant.removed = False
        entrant.save()
        tournament.note_change()


def find_invitation(code: str, **signal: Any) -> Invitation | None:
    """Needs no lock, as it only decides what a new guest counts against. A circle's has no room for one."""
    tournament = selectors.with_code(selectors.read_code(code))
    if tournament is None:
        return None
    is_open = not (tournament.is_finished or tournament.circle_id)
    has_room = is_open and (not _is_full(tournament) or _never_seated_leavers(tournament).exists())
    return Invitation(str(tournament.pk), has_room, rates.GUESTS_OF_A_TOURNAMENT)


def _is_full(tournament: Tournament) -> bool:
    return bool(_entered(tournament.pk)[0][0] >= MOST_ENTRANTS)


def _never_seated_leavers(tournament: Tournament) -> QuerySet[Entrant]:
    return tournament.entrants.filter(left=True, places=None)


def _make_room(tournament: Tournament) -> None:
    """Deletes one entrant who left without ever being seated. A removed one goes last, as the row keeps them out."""
    gone = _never_seated_leavers(tournament).order_by("removed", "pk").first()
    if gone is None:
        raise problems.TOURNAMENT_FULL(_("This tournament has %(most)s entrants already."), {"most": MOST_ENTRANTS})
    gone.delete()


def _find(tournament: Tournament, player_id: object) -> Entrant | None:
    return next(iter(_entry.instances(tournament.pk, player_id)), None)


def _entrant_of(tournament: Tournament, player: Player) -> Entrant:
    entrant = _find(tournament, player.pk)
    if entrant is None:
        raise problems.NOT_ENTERED(_("You have not entered this tournament. Join it first."))
    return entrant


def _other_entrant(tournament: Tournament, player_id: str) -> Entrant:
    entrant = _find(tournament, player_id)
    if entrant is None:
        raise NOT_FOUND(_("That player has not entered this tournament."))
    return entrant


def _take_out(tournament: Tournament, entrant: Entrant, removed: bool) -> None:
    """Frees the entrant's seat at a table that has not started. They play on in a game that has."""
    problems.require_unfinished(tournament)
    entrant.left, entrant.removed = True, entrant.removed or removed
    entrant.save()
    scoring.conclude(tournament)  # theirs may have been the last table
    engine.tell_all(_lock_waiting_table(entrant), FreeSeat(str(entrant.player_id)))


def _lock_waiting_table(entrant: Entrant) -> list[str]:
    waiting = Place.objects.filter(entrant=entrant, table__scored=False, table__game__phase=Phase.LOBBY)
    return locking.lock_games(lambda: waiting.values_list("table", flat=True))
