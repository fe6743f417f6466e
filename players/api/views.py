from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from rest_framework.permissions import AllowAny, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from players import accounts, invitations, rates, sign_in_codes, tokens
from players.api import inputs
from players.api.authentication import caller, reader_of, token_digest
from players.api.permissions import CanReadClubLists
from players.api.shapes import PlayerView, Session, SignInCode, player_view
from players.models import STAFF_RIGHTS, Player
from players.problems import (
    BAD_CREDENTIALS,
    NO_SECOND_FACTOR,
    REGISTRATION_CLOSED,
    SECOND_FACTOR_REQUIRED,
    USERNAME_TAKEN,
)
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.api.shapes import timestamp
from vatra_service.api.views import ApiView, base_url
from vatra_service.common import qr
from vatra_service.common.rates import client_address

documented = partial(schema.documented, tag="Players")
gives_a_token = partial(documented, answer=Session, status=201)


def player_named(request: Request, username: str) -> Player:
    player = Player.objects.named(username).exclude(reader_of(request).hidden()).first()
    if player is None:
        raise NOT_FOUND(_("No player has that username."))
    return player


def _session(player: Player, token: str, may_set_password: bool = False) -> Response:
    return Response(Session(player_view(player), token, may_set_password, player.has_usable_password()), status=201)


class Players(ApiView):
    reading = Work.SLOW
    writing = Work.SIGN_IN
    writing_rate = rates.SIGN_IN_CALLS

    def get_permissions(self) -> list[BasePermission]:
        return [AllowAny() if self.request.method == "POST" else CanReadClubLists()]

    @documented(
        "list_players",
        "Find players",
        answer=page_of(PlayerView),
        parameters=[inputs.PlayerSearch, PageQuery],
        refusals=[NOT_ALLOWED],
    )
    def get(self, request: Request) -> Response:
        """The registered players that you may see, by username. Staff are listed once they have played.

        The search ignores case, accents and a leading `@`. It also reads `dj`, `ss`, `ae`, `oe` and `ue` as `đ`, `ß`,
        `ä`, `ö` and `ü`.
        """
        matching = Player.objects.matching(self.query(inputs.PlayerSearch).get("search", ""))
        idle_staff = Player.objects.filter(STAFF_RIGHTS, statistics=None)
        found = matching.filter(guest=False, erased_at=None).exclude(reader_of(request).hidden() | Q(pk__in=idle_staff))
        return Response(page(self, found, ("username",), lambda players: [*map(player_view, players)]))

    @gives_a_token("register", "Make an account", body=inputs.NewPlayer, refusals=[REGISTRATION_CLOSED, USERNAME_TAKEN])
    def post(self, request: Request) -> Response:
        fields = self.body(inputs.NewPlayer)
        rates.NEW_PLAYERS.take(client_address(request))
        return _session(*accounts.register(**fields))


class Guests(ApiView):
    permission_classes = (AllowAny,)
    writing = Work.SIGN_IN
    writing_rate = rates.SIGN_IN_CALLS

    @gives_a_token(
        "create_guest", "Play without an account", body=inputs.NewGuest, refusals=[REGISTRATION_CLOSED, NOT_FOUND]
    )
    def post(self, request: Request) -> Response:
        """Makes a guest and answers with their token. To register later, the guest uses `PATCH /me`."""
        fields = self.body(inputs.NewGuest)
        invitations.count_new_guest(fields.get("code"), client_address(request))
        return _session(*accounts.admit_guest(fields["display_name"]))


class Tokens(ApiView):
    permission_classes = (AllowAny,)
    writing = Work.SIGN_IN
    writing_rate = rates.SIGN_IN_CALLS

    @gives_a_token(
        "sign_in",
        "Sign in",
        body=inputs.Credentials,
        refusals=[BAD_CREDENTIALS, SECOND_FACTOR_REQUIRED, NO_SECOND_FACTOR],
    )
    def post(self, request: Request) -> Response:
        """Send `username` and `password`, or a `code`: from `POST /me/sign-in-codes`, a member's card or staff.

        A code from staff ends the account's other tokens, and the new token has `may_set_password`. That code can be
        used again for as long as the account has no password.

        Staff with a second factor get `second_factor_required`, and repeat the request with `second_factor`.
        `no_second_factor` means that the server requires one, and the account must first set it up in the admin.
        """
        credentials = self.body(inputs.Credentials)
        if "code" in credentials:
            with rates.counting_failure(rates.FAILED_SIGN_INS, client_address(request)):
                return _session(*accounts.sign_in_with_code(**credentials))
        with rates.signing_in(credentials["username"], client_address(request)):
            return _session(*accounts.sign_in(**credentials))


class CurrentToken(ApiView):
    writing = Work.SIGN_IN

    @documented("sign_out", "Revoke this token", answer=None, status=204)
    def delete(self, request: Request) -> Response:
        tokens.revoke(caller(request), token_digest(request))
        return Response(status=204)


class SignInCodes(ApiView):
    writing = Work.SIGN_IN

    @documented(
        "create_sign_in_code",
        "Get a code to sign in on another device",
        answer=SignInCode,
        status=201,
        parameters=[schema.IDEMPOTENCY_KEY],
    )
    def post(self, request: Request) -> Response:
        """Guests can get one too. On the other device, send it as `code` to `POST /tokens`.

        It works once, within 10 minutes. It ends early with the token that made it, a newer code of your own, a new
        password or a suspension.
        """
        self.body()
        key = self.idempotency_key()
        with transaction.atomic():
            player, digest = accounts.lock(caller(request)), token_digest(request)
            tokens.require_valid(digest)  # under the lock, or the code could outlive a revoked token
            issued = sign_in_codes.issue(player, digest, key)
        return code_response(request, issued)


def code_response(request: Request, issued: sign_in_codes.Issued) -> Response:
    url = sign_in_codes.link(base_url(request), issued.code)
    answer = SignInCode(issued.code, url, qr.data_url(url), timestamp(issued.stored.expires_at))
    return Response(answer, status=201, headers={"Idempotent-Replayed": "true"} if issued.replayed else None)


class PlayerDetail(ApiView):
    @documented("get_player", "Look up a player", answer=PlayerView, refusals=[NOT_FOUND])
    def get(self, request: Request, username: str) -> Response:
        return Response(player_view(player_named(request, username)))
