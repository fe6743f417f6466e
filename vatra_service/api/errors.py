"""Turns whatever a view raises into a problem."""

from collections.abc import Iterator
from typing import Any

import structlog
from django.core.exceptions import DisallowedHost, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpResponse
from rest_framework.exceptions import ValidationError

from vatra_service.api import problems
from vatra_service.api.problems import FieldError, Problem

log = structlog.get_logger(__name__)


def answer_with_problem(error: Exception) -> HttpResponse:
    return _as_problem(error).response()


def _as_problem(error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case ValidationError():
            return problems.invalid_fields(list(_field_errors(error.detail)))
        case DisallowedHost():
            return problems.invalid("Host", "This server does not answer to that name. Add it to ALLOWED_HOSTS.")
        case SuspiciousOperation():
            return problems.MALFORMED("The request has too many parameters, or cannot be read.")
        case OperationalError() | InterfaceError():
            log.warning("database_unavailable", cause=str(error).partition("\n")[0])
            return problems.UNAVAILABLE("The database cannot be reached. Try again, with the same Idempotency-Key.")
        case _:
            log.error("request_failed", exc_info=error)
            return problems.SERVER_ERROR("Something went wrong on our side. It has been logged.")


def _field_errors(detail: Any, field: str = "") -> Iterator[FieldError]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            whole_object = field and name == "body"
            yield from _field_errors(inner, field if whole_object else f"{field}.{name}".removeprefix("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _field_errors(inner, field)
    else:
        yield FieldError(field or "body", str(detail))
