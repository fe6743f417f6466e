"""What the club allows is checked again at the start, as it may have changed since the lobby was opened."""

from django.db.models import Exists, F, Q
from django.utils.translation import gettext_lazy as _

from games.engine.follow_ups import Happening, follows
from games.models import Game, Seat, TermsPolicy
from games.rules import events as e
from games.rules.cards import Suit
from games.services.terms import PLAN_NOT_ALLOWED
from players.models import AccessPolicy
from vatra_service.api.problems import MEMBERS_ONLY
from vatra_service.common.compiled import Among, CompiledQuery


def _forbidden_terms() -> Q:
    no_contact = Q(Exists(TermsPolicy.objects.filter(no_contact=True)))
    no_writing = Q(Exists(TermsPolicy.objects.filter(custom_penalties=False)))
    # A copy that its plan has since departed from may be of any kind.
    harmless = Q(terms__plan__contact=False, **{f"terms__{suit}": F(f"terms__plan__{suit}") for suit in Suit})
    written = Q(terms__plan=None)
    return Q(terms__plan__withdrawn=True) | (written & (no_writing | no_contact)) | (no_contact & ~harmless)


_with_forbidden_terms = CompiledQuery(lambda: Game.objects.filter(Among("pk"), _forbidden_terms()).values_list("id"))
_guests_among_members = CompiledQuery(
    lambda: Seat.objects.filter(
        Among("game"), Exists(AccessPolicy.objects.filter(members_only=True)), player__guest=True
    ).values_list("id")
)


@follows(e.GameStarted)
def hold_the_start_to_it(happenings: list[Happening]) -> None:
    game_ids = [each.game_id for each in happenings]
    if _with_forbidden_terms(game_ids):
        raise PLAN_NOT_ALLOWED(_("This server no longer allows this table's penalties. Choose a plan again."))
    if _guests_among_members(game_ids):
        raise MEMBERS_ONLY(_("This server is for members only. Remove the guests first."), {"case": "guests_seated"})
