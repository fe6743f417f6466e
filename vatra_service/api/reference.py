import threading
from functools import cache
from typing import Any

from django.utils import translation
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response

from vatra_service.api.handoff import Work
from vatra_service.api.views import ApiView
from vatra_service.common.languages import ENGLISH

_generating = threading.Lock()  # drf-spectacular loads its extensions on first use, and fails if two threads do


def openapi_document() -> dict[str, Any]:
    with _generating:
        return _generated()


@cache
def _generated() -> dict[str, Any]:
    with translation.override(ENGLISH):  # the result is cached, so it must not be in the first caller's language
        document: dict[str, Any] = SchemaGenerator().get_schema(public=True)
    return document


class OpenApiDocument(ApiView):
    reading = Work.SLOW
    schema = None
    permission_classes = ()

    def get(self, request: Request) -> Response:
        return Response(openapi_document())


class Browser(ApiView, SpectacularSwaggerSplitView):
    authentication_classes = ()
    permission_classes = ()
    reading = Work.PAGE
    template_name = "reference.html"
    throttle_classes = ()
    url_name = "openapi"
