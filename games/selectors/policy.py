"""Which lobbies the club's policy does not let start."""

from django.db.models import Exists, F, OuterRef, Q

from games.models import Agreement, Game, Seat, TermsPolicy
from games.rules.cards import Suit
from players.models import AccessPolicy
from vatra_service.db.compiled import Among, CompiledQuery


def forbidden_terms() -> Q:
    """Matches the games or tournaments whose `terms` the policy does not allow."""
    no_contact = Q(Exists(TermsPolicy.objects.filter(no_contact=True)))
    no_writing = Q(Exists(TermsPolicy.objects.filter(custom_penalties=False)))
    # If staff have edited the plan since a table copied it, the plan's `contact` says nothing about that copy.
    harmless = Q(terms__plan__contact=False, **{f"terms__{suit}": F(f"terms__plan__{suit}") for suit in Suit})
    written = Q(terms__plan=None)
    return Q(terms__plan__withdrawn=True) | (written & (no_writing | no_contact)) | (no_contact & ~harmless)


with_forbidden_terms = CompiledQuery(lambda: Game.objects.filter(Among("pk"), forbidden_terms()).values_list("id"))
guests_among_members = CompiledQuery(
    lambda: (
        Seat.objects.filter(Among("game"), Exists(AccessPolicy.objects.filter(members_only=True)), player__guest=True)
        .filter(
            Exists(Agreement.objects.filter(game=OuterRef("game"), player=OuterRef("player")))
        )  # a guest who has not agreed is left out at the start anyway
        .values_list("player")
    )
)


def may_start(game_id: str) -> bool:
    return not with_forbidden_terms([game_id])


def barred_from_starting(game_id: str) -> frozenset[str]:
    return frozenset(str(player_id) for (player_id,) in guests_among_members([game_id]))
