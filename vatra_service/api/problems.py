"""Errors as RFC 9457 problems."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from django.http import HttpResponse
from django.utils.functional import lazystr
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from vatra_service.api.shapes import Shape
from vatra_service.common.languages import fill
from vatra_service.common.queues import Busy, Overdue

MEDIA_TYPE = "application/problem+json"

Params = dict[str, Any]


class FieldError(Shape, frozen=True):
    """`params` holds the values in `detail`, such as `least`, `most` or `choices`."""

    field: str
    detail: str
    params: Params


class ProblemDetails(Shape, frozen=True, omit_defaults=True):
    """Branch on `code`. Show `detail` to the player, or make your own sentence from `params`, which holds its values,
    such as `seat`, `card` or `seconds`. Where one code has several meanings, `params.case` tells them apart.

    `detail` follows your language, and `title` and `code` do not. Only the code `invalid` has `errors`. Its `params`
    has those of all its errors, and the first error wins a clash.
    """

    status: int
    title: str
    detail: str
    code: str
    params: Params
    errors: tuple[FieldError, ...] = ()


class ProblemType(NamedTuple):
    status: int
    code: str
    title: str

    def __call__(self, sentence: StrPromise, params: Params | None = None, retry_after: int = 1) -> "Problem":
        """`sentence` is a lazy text from the catalogue, and takes its values from `params`."""
        return Problem(self, sentence, params or {}, retry_after)


class Problem(Exception):
    """An error to answer with. It is translated when shown, as the thread that raises it may be in another language."""

    def __init__(self, kind: ProblemType, sentence: StrPromise, params: Params, retry_after: int = 1) -> None:
        super().__init__()
        self.kind, self.sentence, self.params, self.retry_after = kind, sentence, params, retry_after

    def __str__(self) -> str:
        return self.details.detail

    @property
    def details(self) -> ProblemDetails:
        kind = self.kind
        return ProblemDetails(kind.status, kind.title, fill(self.sentence, self.params), kind.code, self.params)

    def response(self) -> HttpResponse:
        status = self.kind.status
        response = HttpResponse(msgspec.json.encode(self.details), MEDIA_TYPE, status)
        if status == 401:
            response["WWW-Authenticate"] = "Bearer"
        elif status in (429, 503):
            response["Retry-After"] = self.retry_after
        return response


INVALID = ProblemType(400, "invalid", "Invalid input")
MALFORMED = ProblemType(400, "malformed", "Malformed request")
NOT_AUTHENTICATED = ProblemType(401, "not_authenticated", "Not signed in")
ACCOUNT_SUSPENDED = ProblemType(403, "account_suspended", "Account suspended")
MEMBERS_ONLY = ProblemType(403, "members_only", "Members only")
NOT_ALLOWED = ProblemType(403, "not_allowed", "Not allowed")
OUT_OF_SCOPE = ProblemType(403, "out_of_scope", "Out of scope")
NOT_FOUND = ProblemType(404, "not_found", "Not found")
METHOD_NOT_ALLOWED = ProblemType(405, "method_not_allowed", "Method not allowed")
TOO_LARGE = ProblemType(413, "too_large", "Body too large")
UNSUPPORTED_MEDIA_TYPE = ProblemType(415, "unsupported_media_type", "Unsupported media type")
KEY_REUSED = ProblemType(422, "idempotency_key_reused", "Idempotency key reused")
UPGRADE_REQUIRED = ProblemType(426, "upgrade_required", "Upgrade required")
THROTTLED = ProblemType(429, "throttled", "Too many requests")
SERVER_ERROR = ProblemType(500, "server_error", "Server error")
UNAVAILABLE = ProblemType(503, "unavailable", "Service unavailable")


class InvalidFields(Problem):
    """Its messages are already translated, because input is validated while the request's language is active."""

    def __init__(self, errors: Sequence[FieldError]) -> None:
        params = {name: value for error in reversed(errors) for name, value in error.params.items()}
        fields_by_sentence: dict[str, list[str]] = {}
        for error in errors:
            fields_by_sentence.setdefault(error.detail, []).append(error.field)
        detail = " ".join(f"{', '.join(fields)}: {sentence}" for sentence, fields in fields_by_sentence.items())
        super().__init__(INVALID, lazystr(detail), params)
        self.errors = tuple(errors)

    @property
    def details(self) -> ProblemDetails:
        return ProblemDetails(INVALID.status, INVALID.title, str(self.sentence), INVALID.code, self.params, self.errors)


def busy(error: Busy) -> Problem:
    if isinstance(error, Overdue):
        return UNAVAILABLE(_("The database is not answering. Try again, with the same Idempotency-Key."))
    return UNAVAILABLE(_("The server is too busy. Nothing was changed; try again."))


def key_reused() -> Problem:
    return KEY_REUSED(_("That Idempotency-Key was used for another request. Make a new key for each request."))


def invalid(field: str, sentence: StrPromise, params: Params | None = None) -> Problem:
    return InvalidFields([FieldError(field, fill(sentence, params or {}), params or {})])
