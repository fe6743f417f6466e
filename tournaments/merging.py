"""What a guest's entries become when an account takes the guest over."""

from typing import Any

from django.db.models import Exists, OuterRef

from games import engine
from games.models import Agreement, Seat
from games.rules.commands import FreeSeat
from games.rules.state import Phase
from players.models import Player
from tournaments import scoring
from tournaments.models import Entrant, Place, Tournament
from vatra_service.common import clock

_AWAY, _AWAITED, _PRESENT, _PLAYED = range(4)  # how far someone has come with a place


def hand_over_entries(player: Player, guest: Player, **signal: Any) -> None:
    """The adoption has locked the guest's tournaments and both players' lobbies, and moves the seats afterwards.

    The circles have moved their places already.
    """
    for theirs in Entrant.objects.filter(player=guest).order_by("tournament"):
        if own := Entrant.objects.filter(player=player, tournament=theirs.tournament_id).first():
            _merge(theirs, own)
        else:
            theirs.player = player
            theirs.named_at = theirs.named_at if player.display_name == guest.display_name else clock.now()
            theirs.save()
            theirs.tournament.note_change()


def _merge(theirs: Entrant, own: Entrant) -> None:
    """One place a round is kept: the one that has come further, or else the account's. A ban on either holds."""
    own.removed |= theirs.removed
    own.agreed_to = max((each.agreed_to for each in (own, theirs) if not each.left), default=0)
    own.left = own.removed or (own.left and theirs.left)
    own.save()
    kept, offered = _places_by_round(own), _places_by_round(theirs)
    # Or someone could enter a new guest for each round, and keep only the winners.
    has_gained = Seat.objects.filter(player=own.player_id, adopted=True, game__in=own.tournament.tables.values("game"))
    most = _PRESENT if has_gained.exists() else _PLAYED
    spare = []
    for number, (progress, place) in offered.items():
        if kept.get(number, (-1, None))[0] < progress <= most:
            spare += [kept[number][1]] if number in kept else []
            kept[number] = progress, place
        else:
            spare.append(place)
    to_free = spare + [place for _, place in kept.values() if own.left]
    lobbies = [place for place in to_free if place.table.game.phase == Phase.LOBBY]
    Place.objects.filter(pk__in=[place.pk for place in spare]).delete()
    # Before the places change hands, as a table that this calls off is scored by the ids in its seats.
    for place in lobbies:
        engine.tell_all([str(place.table_id)], FreeSeat(str(place.entrant.player_id)))
    theirs.places.update(entrant=own)
    theirs.delete()
    scoring.drop_from_the_circle([place.table_id for place in spare])
    Tournament.objects.get(pk=own.tournament_id).note_change()


def _places_by_round(entrant: Entrant) -> dict[int, tuple[int, Place]]:
    there = {"game": OuterRef("table"), "player": entrant.player_id}
    places = entrant.places.select_related("table__game").annotate(
        seated=Exists(Seat.objects.filter(**there)), agreed=Exists(Agreement.objects.filter(**there))
    )
    return {place.table.round: (_progress(place, place.seated, place.agreed), place) for place in places}


def _progress(place: Place, seated: bool, agreed: bool) -> int:
    if place.table.scored:
        return _PLAYED if place.outcome else _AWAY
    if not seated:
        return _AWAY
    if place.table.game.phase == Phase.LOBBY:
        return _PRESENT if agreed else _AWAITED
    return _PLAYED
