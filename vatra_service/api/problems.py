"""Errors as RFC 9457 problems."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from django.http import HttpResponse

from vatra_service.api.shapes import Shape

MEDIA_TYPE = "application/problem+json"

Params = dict[str, Any]


class FieldError(Shape, frozen=True):
    field: str
    detail: str


class ProblemDetails(Shape, frozen=True, omit_defaults=True):
    """`code` is stable, `detail` says what to do, and `params` are its values. Only `invalid` has `errors`."""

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

    def __call__(
        self, detail: str, params: Params | None = None, errors: Sequence[FieldError] = (), retry_after: int = 1
    ) -> "Problem":
        details = ProblemDetails(self.status, self.title, detail, self.code, params or {}, tuple(errors))
        return Problem(details, retry_after)


class Problem(Exception):
    def __init__(self, details: ProblemDetails, retry_after: int) -> None:
        super().__init__(details.detail)
        self.details = details
        self.retry_after = retry_after

    def response(self) -> HttpResponse:
        status = self.details.status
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
NOT_ALLOWED = ProblemType(403, "not_allowed", "Not allowed")
NOT_FOUND = ProblemType(404, "not_found", "Not found")
METHOD_NOT_ALLOWED = ProblemType(405, "method_not_allowed", "Method not allowed")
TOO_LARGE = ProblemType(413, "too_large", "Body too large")
UNSUPPORTED_MEDIA_TYPE = ProblemType(415, "unsupported_media_type", "Unsupported media type")
THROTTLED = ProblemType(429, "throttled", "Too many requests")
SERVER_ERROR = ProblemType(500, "server_error", "Server error")
UNAVAILABLE = ProblemType(503, "unavailable", "Service unavailable")


def invalid(field: str, detail: str, params: Params | None = None) -> Problem:
    return invalid_fields([FieldError(field, detail)], params)


def invalid_fields(errors: Sequence[FieldError], params: Params | None = None) -> Problem:
    return INVALID(" ".join(f"{error.field}: {error.detail}" for error in errors), params, errors)
