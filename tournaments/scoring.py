"""What the end of a game does to its tournament, in the same transaction."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef

from circles import models as circles
from games.engine.follow_ups import StoredEvent, follows
from games.models import Hand, Outcome
from games.rules import events as e
from games.stats.awards import awards
from tournaments import signals
from tournaments.models import MOST_ROUNDS, Place, RoundTable, Tournament
from vatra_service.db import locks


@follows(e.GameFinished, e.GameAborted)
def score_tables(events: list[StoredEvent]) -> None:
    if not (ended := [each for each in events if each.state.tournament]):
        return
    ids = {each.state.tournament for each in ended}
    tournaments = locks.lock(Tournament, ids)
    game_ids = [each.game_id for each in ended]
    awarded = awards({each.game_id: each.state for each in ended})
    places = list(Place.objects.filter(table__in=game_ids).select_related("entrant"))
    for place in places:
        if result := awarded[str(place.table_id)].get(str(place.entrant.player_id)):
            place.outcome, place.slams, place.counted_ms = result
    Place.objects.bulk_update(places, ["outcome", "slams", "counted_ms"])
    if any(tournament.circle_id for tournament in tournaments):
        drop_from_the_circle(game_ids)
    tables = [RoundTable(game_id=each.game_id, scored=True, scored_at=each.at) for each in ended]
    RoundTable.objects.bulk_update(tables, ["scored", "scored_at"])
    for tournament in tournaments:
        if not tournament.tables.filter(round=tournament.round, scored=False):
            _close_the_round(tournament)
        conclude(tournament)


def drop_from_the_circle(game_ids: Collection[object]) -> None:
    """A result that a merging of entries has dropped counts in the circle no more than in its tournament."""
    counted = Place.objects.filter(table=OuterRef("score__game"), entrant__player=OuterRef("player"))
    circles.Place.objects.filter(~Exists(counted.exclude(outcome="")), score__game__in=game_ids).delete()


def conclude(tournament: Tournament) -> None:
    """Saves a locked tournament, and finishes it if no table is in play and no round is to come."""
    if not tournament.is_finished and tournament.round == tournament.rounds and not tournament.tables_in_play():
        tournament.mark_finished(extendable=True)
    tournament.note_change()
    if tournament.is_finished and not tournament.tables.filter(scored=False).exists():
        signals.decided.send(Tournament, tournament=tournament)


def _close_the_round(tournament: Tournament) -> None:
    """A final that nobody won decides nothing, but is the last. Any other last round that nobody played is not."""
    tables = tournament.tables.filter(round=tournament.round)
    was_the_last = not tournament.is_finished and tournament.round == tournament.rounds < MOST_ROUNDS
    if tournament.final:
        tournament.final = Place.objects.filter(table__in=tables, outcome=Outcome.WON).exists()
    elif was_the_last and not Hand.objects.filter(game__in=tables.values("game")).exists():
        tournament.rounds += 1
