"""The three steps of signing in at a provider. They end in a code, so that only `POST /tokens` gives out tokens."""

from uuid import UUID

import msgspec
from django.utils.crypto import constant_time_compare
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from oidc import http, links, problems, protocol, proving
from oidc.api import inputs
from oidc.models import Provider
from oidc.proving import ProviderProof
from oidc.shapes import redirect_uri
from oidc.signed import Attempt, Proof
from players import rates, sign_in_codes
from players.api.views import documented
from players.problems import BAD_CREDENTIALS, REGISTRATION_CLOSED
from vatra_service.api.handoff import Awaited, Work
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.api.shapes import Shape
from vatra_service.api.views import ApiView, base_url
from vatra_service.common.rates import client_address


class ProviderAttempt(Shape, frozen=True):
    """Keep `attempt`, and send the browser to `url`. The provider sends it back to `redirect_uri`, with `state`."""

    attempt: str
    url: str
    redirect_uri: str
    state: str


class ProviderSignInCode(Shape, frozen=True):
    """`code` is for `POST /tokens`, and `url` signs a browser in with it."""

    code: str
    url: str


class _Step(ApiView):
    permission_classes = (AllowAny,)
    writing = Work.SIGN_IN
    writing_rate = rates.PROVIDER_CALLS


class Attempts(_Step):
    @documented(
        "begin_provider_sign_in",
        "Begin to sign in at a provider",
        answer=ProviderAttempt,
        status=201,
        body=inputs.NewAttempt,
        refusals=[NOT_FOUND],
    )
    def post(self, request: Request) -> Response:
        """The first of three steps. `POST /oidc/proofs` and `POST /oidc/sign-in-codes` follow.

        An attempt lasts for 30 minutes. The server stores nothing of it.
        """
        provider = _enabled(self.body(inputs.NewAttempt)["provider"])
        attempt = Attempt.begin(provider, redirect_uri(base_url(request)))
        authorization = attempt.authorization
        url = protocol.authorization_url(provider, authorization)
        return Response(ProviderAttempt(attempt.encode(), url, attempt.redirect_uri, authorization.state), status=201)


class Proofs(_Step):
    @documented(
        "prove_provider_account",
        "Hand in a provider's answer",
        answer=ProviderProof,
        body=inputs.ProviderAnswer,
        refusals=[BAD_CREDENTIALS, NOT_ALLOWED, NOT_FOUND, problems.PROVIDER_FAILED],
    )
    def post(self, request: Request) -> Awaited:
        """The server asks the provider who has signed in, and waits for up to 10 s.

        Use a `proof` only if it comes from your own attempt. Never take one from a link.
        """
        answer = self.body(inputs.ProviderAnswer)
        attempt = Attempt.decode(answer["attempt"])
        provider = _enabled(attempt.provider_id)
        is_ours = constant_time_compare(answer["state"], attempt.authorization.state)
        if not (is_ours and protocol.is_from(provider, answer.get("iss"))):
            raise problems.start_again()
        http.trusted()  # reading the authorities for the first time would stall the event loop

        async def prove() -> bytes:
            return msgspec.json.encode(await proving.prove(provider, attempt, answer["code"]))

        return Awaited(prove)


class SignInCodes(_Step):
    @documented(
        "sign_in_with_proof",
        "Get a sign-in code for a provider's account",
        answer=ProviderSignInCode,
        status=201,
        body=inputs.ProviderSignIn,
        refusals=[BAD_CREDENTIALS, NOT_FOUND, problems.NOT_LINKED, REGISTRATION_CLOSED],
    )
    def post(self, request: Request) -> Response:
        """Send the code to `POST /tokens`. It works once, within 5 minutes. Repeating this request gives the same code.

        `not_linked` means that no player has linked this account. Repeat with a `display_name` to make a new player.
        """
        fields = self.body(inputs.ProviderSignIn)
        proof = Proof.decode(fields["proof"])
        code = links.issue_sign_in_code(proof, fields.get("display_name"), client_address(request))
        return Response(ProviderSignInCode(code, sign_in_codes.link(base_url(request), code)), status=201)


def _enabled(provider_id: UUID) -> Provider:
    if provider := Provider.objects.filter(pk=provider_id, enabled=True).first():
        return provider
    raise problems.no_provider()
