"""What this server allows."""

from django.conf import settings
from django.utils.translation import get_language
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import PunishmentPlan, TermsPolicy
from games.rules.emotes import Emote
from games.selectors.snapshots import Penalties
from oidc.shapes import SignInProvider, sign_in_providers
from players import rates
from players.models import AccessPolicy
from vatra_service import __version__
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.schema import documented
from vatra_service.api.shapes import Shape
from vatra_service.api.views import ApiView, base_url
from vatra_service.common import languages
from vatra_service.models import Installation


class ServerView(Shape, frozen=True):
    """What this server allows.

    - `name`, `time_zone`: the club's.
    - `registration`, `guests`: whether `POST /players` and `POST /guests` are open.
    - `login_required`: reading needs a token.
    - `members_only`: a guest's token gets 403 `members_only`, except to leave, to finish a game and to settle.
    - `custom_penalties`: hosts may write their own penalties.
    - `no_contact`: the club allows no plan whose penalties involve touching the loser.
    - `sandbox`: the server is for testing clients, and has the routes under `/sandbox`.
    """

    name: str
    time_zone: str
    version: str
    registration: bool
    guests: bool
    login_required: bool
    members_only: bool
    custom_penalties: bool
    no_contact: bool
    default_plan: str
    languages: list[str]
    sandbox: bool
    emotes: list[str]
    sign_in_providers: list[SignInProvider]


class Plan(Shape, frozen=True):
    """A set of four penalties. `contact`: they involve touching the loser.

    `on_screen`: they are done to a drawn hand, and the punishment is `served` when its draw ends.
    """

    slug: str
    name: str
    penalties: Penalties
    contact: bool
    on_screen: bool


class Server(ApiView):
    permission_classes = (AllowAny,)
    reading_rate = rates.INVITATION_CALLS

    @documented("get_server", "Read what this server allows", tag="Server", answer=ServerView)
    def get(self, request: Request) -> Response:
        club, access, terms = Installation.current(), AccessPolicy.current(), TermsPolicy.current()
        return Response(
            ServerView(
                name=club.name,
                time_zone=club.zone.key,
                version=__version__,
                registration=access.registration,
                guests=access.admits_guests,
                login_required=access.login_required,
                members_only=access.members_only,
                custom_penalties=terms.lets_hosts_write,
                no_contact=terms.no_contact,
                default_plan=str(terms.default_plan_id),
                languages=languages.codes(),
                sandbox=settings.SANDBOX,
                emotes=list(Emote),
                sign_in_providers=sign_in_providers(base_url(request)),
            )
        )


class Plans(ApiView):
    @documented("list_plans", "List the allowed plans", tag="Server", answer=page_of(Plan), parameters=[PageQuery])
    def get(self, request: Request) -> Response:
        return Response(page(self, TermsPolicy.current().allowed_plans(), ("-id",), _plans))


def _plans(plans: list[PunishmentPlan]) -> list[Plan]:
    language = get_language()
    return [
        Plan(plan.slug, str(plan), Penalties(**plan.penalties_in(language)), plan.contact, plan.on_screen)
        for plan in plans
    ]
