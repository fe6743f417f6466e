"""Shows staff a message, instead of the API's JSON, when their change is refused or a row stays locked."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from vatra_service.api.problems import Problem
from vatra_service.db import database


class ObstacleMiddleware(MiddlewareMixin):
    """Covers every form and action of the admin, and sends staff back to its page."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        in_the_admin = request.resolver_match and request.resolver_match.app_name == "admin"
        if in_the_admin and request.method == "POST" and (obstacle := _in_words(exception)):
            messages.error(request, obstacle)
            return redirect(request.get_full_path())
        return None


@contextmanager
def reported_for(request: HttpRequest, row: object) -> Iterator[None]:
    """Lets an action on several rows name the one that it could not change, and go on to the next."""
    try:
        yield
    except Exception as error:
        if not (obstacle := _in_words(error)):
            raise
        messages.error(request, f"{row}: {obstacle}")


def _in_words(error: Exception) -> str | None:
    if isinstance(error, Problem):
        return error.details.detail
    if database.met_a_lock(error):
        return _("Someone else is changing the same thing. Try again in a moment.")
    return None
