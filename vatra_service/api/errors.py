"""Turns whatever a view raises into a problem."""

from http import HTTPStatus

import structlog
from django.core.exceptions import BadRequest, DisallowedHost, PermissionDenied, RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.functional import lazystr
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import APIException, NotFound

from vatra_service.api import problems
from vatra_service.api.problems import Problem, ProblemType
from vatra_service.common import languages
from vatra_service.common.queues import Busy
from vatra_service.common.rates import RateExceeded
from vatra_service.db import database

_BY_STATUS = {
    each.status: each
    for each in (
        *(problems.MALFORMED, problems.NOT_AUTHENTICATED, problems.NOT_ALLOWED, problems.NOT_FOUND),
        *(problems.METHOD_NOT_ALLOWED, problems.UNSUPPORTED_MEDIA_TYPE, problems.THROTTLED, problems.SERVER_ERROR),
    )
}

log = structlog.get_logger(__name__)


def answer_with_problem(error: Exception) -> HttpResponse:
    return as_problem(error).response()


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Our `handler400`, for requests that middleware or a page refuses. Django's default does not say why."""
    if request.path_info.startswith("/api/v1/"):
        with translation.override(languages.accepted(request.META)):  # the refusal may come before a language is chosen
            return answer_with_problem(exception)
    problem = as_problem(exception).details
    cause = problem.errors[0].detail if problem.errors else problem.detail
    # Do not pass the request to the template: reading it could raise the same error again.
    return HttpResponse(render_to_string("400.html", {"cause": cause}), status=problem.status)


def as_problem(error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case RateExceeded(sentence=sentence, wait_seconds=seconds):
            return problems.THROTTLED(sentence, {"seconds": seconds}, retry_after=seconds)
        case Busy():
            return problems.busy(error)
        case database.StayedLocked():
            return problems.UNAVAILABLE(_("Someone else is changing the same thing. Try again in a moment."))
        case Http404():
            return _from_drf(NotFound())
        case PermissionDenied():
            return problems.NOT_ALLOWED(_("You may not do that."))
        case APIException():
            return _from_drf(error)
        case DisallowedHost():
            log.warning("unknown_host", detail="A request named a host that is not in ALLOWED_HOSTS.")
            return problems.invalid("Host", _("This server does not answer to that name. Add it to ALLOWED_HOSTS."))
        case RequestDataTooBig():
            return problems.MALFORMED(_("The form is too large. Go back, and send less."))
        case SuspiciousOperation() | BadRequest() | MultiPartParserError():
            return problems.MALFORMED(_("The request has too many parameters, or cannot be read."))
        case _ if database.could_not_hold_the_text(error):
            return problems.invalid("body", _("This server's database cannot store those letters. Use plain ones."))
        case _ if isinstance(error, database.UNREACHABLE):
            log.warning("database_unavailable", cause=str(error).partition("\n")[0])
            return problems.UNAVAILABLE(_("The database cannot be reached. Try again, with the same Idempotency-Key."))
        case _:
            log.error("request_failed", exc_info=error)
            return problems.SERVER_ERROR(_("Something went wrong on our side. It has been logged."))


def _from_drf(error: APIException) -> Problem:
    status = error.status_code
    problem_type = _BY_STATUS.get(status) or ProblemType(status, error.default_code, HTTPStatus(status).phrase)
    return problem_type(lazystr(error.detail), retry_after=getattr(error, "wait", None) or 1)
