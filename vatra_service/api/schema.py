"""Describes routes in OpenAPI: input from serializers, output from shapes, and every problem by its code."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.serializers import Serializer

from vatra_service.api import problems
from vatra_service.api.inputs import Body, Query
from vatra_service.api.problems import ProblemType

Handler = TypeVar("Handler", bound=Callable[..., Any])

_ANYWHERE = (
    problems.INVALID,
    problems.MALFORMED,
    problems.NOT_AUTHENTICATED,
    problems.ACCOUNT_SUSPENDED,
    problems.MEMBERS_ONLY,
    problems.THROTTLED,
    problems.SERVER_ERROR,
    problems.UNAVAILABLE,
)
_WITH_A_BODY = (problems.TOO_LARGE, problems.UNSUPPORTED_MEDIA_TYPE)
_LANGUAGE = OpenApiParameter(
    "Accept-Language",
    location=OpenApiParameter.HEADER,
    description="For `detail` and the texts of plans: one of `languages` in `GET /server`. English by default.",
)
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "minLength": 1, "maxLength": 255},
    OpenApiParameter.HEADER,
    description="For 24 hours, repeating a request that succeeded under this key does nothing.",
)
_shapes: dict[str, dict[str, Any]] = {}


def documented(
    operation_id: str,
    summary: str,
    *,
    tag: str,
    answer: type | None,
    status: int = 200,
    media_type: str = "application/json",
    also_as_csv: bool = False,
    body: type[Body] | None = None,
    parameters: Sequence[type[Query] | OpenApiParameter] = (),
    refusals: Iterable[ProblemType] = (),
) -> Callable[[Handler], Handler]:
    """Puts a handler in the reference. Its docstring becomes the description."""

    def decorate(handler: Handler) -> Handler:
        kinds = [*_ANYWHERE, *refusals, *(_WITH_A_BODY if handler.__name__ in ("post", "patch") else ())]
        success = OpenApiResponse(schema_of(answer) if answer else None, description="Done.")
        as_csv = {(status, "text/csv"): OpenApiResponse(str, description="Done.")} if also_as_csv else {}
        return extend_schema(
            operation_id=operation_id,
            summary=summary,
            tags=[tag],
            request=body,
            parameters=[*parameters, _LANGUAGE],
            responses={(status, media_type): success} | as_csv | _problem_responses(kinds),
        )(handler)

    return decorate


@cache
def schema_of(shape: type) -> dict[str, Any]:
    (schema,), components = msgspec.json.schema_components([shape], ref_template="#/components/schemas/{name}")
    _shapes.update(components)
    return dict(schema)


def add_shapes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    for name, schema in _shapes.items():
        if "enum" in schema:
            schema["type"] = "string"
        elif name != problems.ProblemDetails.__name__:
            schema["required"] = list(schema["properties"])  # an answer has a field even if it has a default
    result["components"]["schemas"] = dict(sorted((result["components"]["schemas"] | _shapes).items()))
    return result


def shortest_path_first(endpoint: tuple[str, ...]) -> int:
    """Routes are listed for speed, but a reader wants `/games` before what lies under it."""
    return endpoint[0].count("/")


class Schema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        # The stock one falls back to a base class's docstring, which is not written for clients.
        return inspect.getdoc(getattr(self.view, self.method.lower())) or ""

    def _map_basic_serializer(self, serializer: Serializer[Any], direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return schema | {"additionalProperties": False} if isinstance(serializer, Body) else schema


def _problem_responses(kinds: Iterable[ProblemType]) -> dict[tuple[int, str], OpenApiResponse]:
    codes = defaultdict(list)
    for kind in sorted(set(kinds)):
        codes[kind.status].append(kind.code)
    return {
        (status, problems.MEDIA_TYPE): OpenApiResponse(
            schema_of(problems.ProblemDetails), description=", ".join(f"`{code}`" for code in listed)
        )
        for status, listed in codes.items()
    }
