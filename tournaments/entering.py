"""Joining a tournament, agreeing to its terms and leaving it. The caller has locked the tournament."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from circles.models import Member
from games import engine
from games.rules.commands import FreeSeat
from games.rules.state import Phase
from games.services import locking
from players import rates
from players.invitations import Invitation
from players.models import Player
from tournaments import problems, scoring, selectors
from tournaments.models import MOST_ENTRANTS, Entrant, Place, Tournament
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND


def join(tournament: Tournament, player: Player) -> None:
    """Someone who left comes back with their points, and agrees anew."""
    if tournament.circle_id and not Member.objects.current().filter(circle=tournament.circle_id, player=player):
        raise NOT_ALLOWED(_("This tournament is only for the members of its circle."), {"case": "circle"})
    entrant = tournament.entrants.filter(player=player).first()
    if entrant and not entrant.left:
        return
    problems.require_unfinished(tournament)
    if entrant and entrant.removed:
        raise NOT_ALLOWED(_("The organiser has removed you from this tournament."), {"case": "removed"})
    if entrant is None and tournament.entrants.count() >= MOST_ENTRANTS:
        _make_room(tournament)
    entrant = entrant or Entrant(tournament=tournament, player=player)
    entrant.left, entrant.agreed_to = False, 0
    entrant.save()
    tournament.note_change()


def agree(tournament: Tournament, player: Player, revision: int | None = None) -> None:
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
    tournament = Tournament.objects.filter(code=selectors.read_code(code)).first()
    if tournament is None:
        return None
    taken = tournament.entrants.exclude(left=True, places=None).count()
    has_room = not (tournament.is_finished or tournament.circle_id) and taken < MOST_ENTRANTS
    return Invitation(str(tournament.pk), has_room, rates.GUESTS_OF_A_TOURNAMENT)


def _make_room(tournament: Tournament) -> None:
    """Deletes one entrant who left without ever being seated. A removed one goes last, as the row keeps them out."""
    gone = tournament.entrants.filter(left=True, places=None).order_by("removed", "pk").first()
    if gone is None:
        raise problems.TOURNAMENT_FULL(_("This tournament has %(most)s entrants already."), {"most": MOST_ENTRANTS})
    gone.delete()


def _entrant_of(tournament: Tournament, player: Player) -> Entrant:
    entrant = tournament.entrants.filter(player=player).first()
    if entrant is None:
        raise problems.NOT_ENTERED(_("You have not entered this tournament. Join it first."))
    return entrant


def _other_entrant(tournament: Tournament, player_id: str) -> Entrant:
    entrant = tournament.entrants.filter(player__pk=player_id).first()
    if entrant is None:
        raise NOT_FOUND(_("That player has not entered this tournament."))
    return entrant


def _take_out(tournament: Tournament, entrant: Entrant, removed: bool) -> None:
    """Frees the entrant's seat at a table that has not started. They play on in a game that has."""
    problems.require_unfinished(tournament)
    entrant.left, entrant.removed = True, entrant.removed or removed
    entrant.save()
    scoring.conclude(tournament)  # theirs may have been the last table
    waiting = Place.objects.filter(entrant=entrant, table__scored=False, table__game__phase=Phase.LOBBY)
    game_ids = locking.lock_games(lambda: waiting.values_list("table", flat=True))
    engine.tell_all(game_ids, FreeSeat(str(entrant.player_id)))
