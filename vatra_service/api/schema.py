"""Describes routes in OpenAPI: input from serializers, output from shapes, and every problem by its code."""

import inspect
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from typing import Any, TypeVar, get_args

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
    problems.OUT_OF_SCOPE,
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
_REFERENCE = "#/components/schemas/{name}"
_PROBLEM = problems.ProblemDetails.__name__
_shapes: dict[str, dict[str, Any]] = {}
_unions: dict[str, list[dict[str, Any]]] = {}
_inputs: set[str] = set()
_problems: set[ProblemType] = set()


def documented(
    operation_id: str,
    summary: str,
    *,
    tag: str,
    answer: type | None,
    status: int = 200,
    media_type: str = "application/json",
    csv_columns: Mapping[str, str] | None = None,
    body: type[Body] | None = None,
    parameters: Sequence[type[Query] | OpenApiParameter] = (),
    refusals: Iterable[ProblemType] = (),
) -> Callable[[Handler], Handler]:
    """Adds a view's method to the OpenAPI document. Its docstring becomes the description."""

    def decorate(handler: Handler) -> Handler:
        kinds = [*_ANYWHERE, *refusals, *(_WITH_A_BODY if handler.__name__ in ("post", "patch") else ())]
        note_problems(*kinds)
        done = _describe_csv(csv_columns) if csv_columns else "Done."
        success = OpenApiResponse(schema_of(answer) if answer else None, description=done)
        as_csv = {(status, "text/csv"): OpenApiResponse(str, description=done)} if csv_columns else {}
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
    (schema,), components = msgspec.json.schema_components([shape], ref_template=_REFERENCE)
    _shapes.update(components)
    return dict(schema)


def name_union(name: str, union: Any, are_inputs: bool = False) -> None:
    """Adds the union to the OpenAPI document as a named schema, which every list of the same members refers to."""
    _unions[name] = [schema_of(member) for member in get_args(union)]
    if are_inputs:
        _inputs.update([name, *(member.__name__ for member in get_args(union))])


def answer_names() -> set[str]:
    """The names of the schemas that the server sends."""
    return {*_shapes, *_unions} - _inputs


def reference_to(name: str) -> dict[str, Any]:
    return {"$ref": _REFERENCE.format(name=name)}


def note_problems(*kinds: ProblemType) -> None:
    _problems.update(kinds)


def add_shapes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    schemas = result["components"]["schemas"] | deepcopy(_shapes)
    for name, schema in schemas.items():
        if name in _shapes and "enum" in schema:
            schema["type"] = "string"
        _allow_any_fields(schema)
        _remove_defaults(schema, is_an_answer=name in answer_names())
    for name, members in _unions.items():
        schemas[name] = _extract_union(schemas, name, members) or {"anyOf": members}
    # No enum, as a generated client would raise on a later release's codes.
    schemas[_PROBLEM]["properties"]["code"]["x-extensible-enum"] = sorted({kind.code for kind in _problems})
    result["components"]["schemas"] = schemas
    return result


def _allow_any_fields(schema: dict[str, Any]) -> None:
    """Lets a free-form object have any fields. Otherwise openapi-typescript types it as always empty."""
    for field in schema.get("properties", {}).values():
        for each in field.get("anyOf", [field]):
            if each.get("type") == "object" and "properties" not in each:
                each.setdefault("additionalProperties", True)


def _remove_defaults(schema: dict[str, Any], is_an_answer: bool) -> None:
    """Client generators treat a field with a `default` as required. That is right for answers, but not for requests."""
    for name, field in schema.get("properties", {}).items():
        if "default" not in field:
            continue
        default = field.pop("default")
        if is_an_answer and schema["title"] != _PROBLEM:
            schema["required"] = [each for each in schema["properties"] if each == name or each in schema["required"]]
        elif not is_an_answer and default is not None:
            field["description"] = f"{field.get('description', '')} `{json.dumps(default)}` by default.".lstrip()


def _extract_union(schemas: dict[str, Any], name: str, members: list[dict[str, Any]]) -> dict[str, Any] | None:
    """Replaces each inline copy of the union with a `$ref`, and returns the union's schema."""
    found = None
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            if field.get("items", {}).get("anyOf") == members:
                found, field["items"] = field["items"], reference_to(name)
    return found


def shortest_path_first(endpoint: tuple[str, ...]) -> int:
    """The URLconf is ordered for speed, but a reader wants `/games` before the routes under it."""
    return endpoint[0].count("/")


class Schema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        # The default falls back to a base class's docstring, which is not written for clients.
        return inspect.getdoc(getattr(self.view, self.method.lower())) or ""

    def _map_basic_serializer(self, serializer: Serializer[Any], direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return schema | {"additionalProperties": False} if isinstance(serializer, Body) else schema


def _describe_csv(columns: Mapping[str, str]) -> str:
    return (
        "Done. With `format=csv` it is UTF-8 with a byte order mark. A text that a spreadsheet could take for a "
        "formula gets an apostrophe in front: `=1` becomes `'=1`.\n\n| Column | Content |\n|---|---|\n"
    ) + "\n".join(f"| `{name}` | {content} |" for name, content in columns.items())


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
