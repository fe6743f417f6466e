from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from vatra_service.api import problems
from vatra_service.api.errors import answer_with_problem
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import Body, Query
from vatra_service.api.validating import checked_key, validated


def base_url(request: HttpRequest | Request) -> str:
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


class ApiView(APIView):
    """Refuses in a fixed order: the token, the method, permission, then a body that cannot be read."""

    http_method_names = ["get", "post", "patch", "delete", "head"]
    reading = Work.READ
    writing = Work.SLOW
    subject = ""  # the URL argument that names the game which has an outage if the server fails this view

    @classmethod
    def runs_without_blocking(cls, environ: dict[str, Any]) -> bool:
        """Whether this write will need no database, and so may run on the event loop. A thread hop costs 0.2 ms."""
        return False

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        if isinstance(response, Response):
            response.render().renderer_context = {}
        # DRF ties the view, the request and the response into cycles of 38 objects. Collecting those stalls races.
        self.request.parser_context = {}
        vars(self).pop("head", None)
        del self.response
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.check_host()
        super().initial(request, *args, **kwargs)
        if request.method in ("POST", "PATCH"):
            request.data  # noqa: B018 (parsed on first use)

    def check_host(self) -> None:
        self.request.get_host()

    def check_permissions(self, request: Request) -> None:
        if request.method not in self.allowed_methods:
            raise problems.METHOD_NOT_ALLOWED(_("This route takes %(methods)s."), {"methods": self.allowed_methods})
        super().check_permissions(request)

    def handle_exception(self, exc: Exception) -> Any:
        return answer_with_problem(exc)

    def body(self, form: type[Body] = Body) -> dict[str, Any]:
        return validated(form, self.request.data)

    def idempotency_key(self) -> str | None:
        return checked_key(self.request.META.get("HTTP_IDEMPOTENCY_KEY"), "Idempotency-Key")

    def query(self, form: type[Query]) -> dict[str, Any]:
        return validated(form, {name: value for name, value in self.request.query_params.items() if value})


class UnknownRoute(ApiView):
    writing = Work.READ
    schema = None

    def check_permissions(self, request: Request) -> None:
        raise problems.NOT_FOUND(_("There is no such route. The reference at /api/docs lists them all."))
