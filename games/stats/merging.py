"""Adds one player's figures to another's, with whom they share no game. The result is what a rebuild would give."""

from uuid import UUID

from django.db.models import Max

from games.models import Appearance, Outcome, Rivalry, Statistics
from games.rules.cards import Suit
from games.stats.ledger import Ledger, best

_SUMS = (
    *("games", "wins", "losses", "hands", "fires", "passes", *Suit),
    *("reactions", "implausible_reactions", "total_reaction_ms", "total_counted_ms"),
)
_BESTS = ("best_reaction_ms", "best_counted_ms")


def merge(guest_id: UUID, into: UUID) -> None:
    """A guest's games were not rated, so no rating moves."""
    if not Statistics.objects.filter(player=guest_id).exists():
        return
    opponents = Rivalry.objects.filter(player=guest_id).values_list("opponent_id", flat=True)
    Ledger.locked_for({guest_id, into, *opponents})  # an opponent may be being adopted at this moment too
    Appearance.objects.filter(player=guest_id).update(player=into)
    for theirs in Statistics.objects.filter(player=guest_id):
        _add_totals(theirs, Statistics.objects.get(player=into, with_bots=theirs.with_bots))
        theirs.delete()
    for side, other in (("player_id", "opponent_id"), ("opponent_id", "player_id")):
        for rivalry in Rivalry.objects.filter(**{side: guest_id}):
            _add_rivalry(rivalry, {side: into, other: getattr(rivalry, other)})
            rivalry.delete()


def _add_totals(theirs: Statistics, own: Statistics) -> None:
    for name in _SUMS:
        setattr(own, name, getattr(own, name) + getattr(theirs, name))
    for name in _BESTS:
        setattr(own, name, best(getattr(own, name), getattr(theirs, name)))
    games = Appearance.objects.filter(player=own.player_id)
    games = games if own.with_bots else games.filter(finish__had_bots=False)
    last_loss = games.filter(outcome=Outcome.LOST).aggregate(at=Max("finish"))["at"] or 0
    own.safe_streak = games.filter(finish__gt=last_loss).count()
    own.save()


def _add_rivalry(theirs: Rivalry, pair: dict[str, UUID]) -> None:
    own, _ = Rivalry.objects.get_or_create(with_private=theirs.with_private, defaults={"met": theirs.met}, **pair)
    own.met = min(own.met, theirs.met)
    own.games, own.wins, own.losses = own.games + theirs.games, own.wins + theirs.wins, own.losses + theirs.losses
    own.save()
