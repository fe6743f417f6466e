"""Reads a request's body, which must be JSON in UTF-8."""

from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.core.handlers.wsgi import WSGIRequest
from django.utils.http import parse_header_parameters
from django.utils.translation import gettext_lazy as _
from rest_framework.parsers import BaseParser

from vatra_service.api import problems

MAX_BODY_BYTES = 16 * 1024
MAX_NESTING = 8
_FORM = "application/x-www-form-urlencoded"  # `curl -d` sends JSON with this type, unless it is told another


class Utf8Request(WSGIRequest):
    """Always reads the query as UTF-8. Django would use the body's charset, and crash on an odd one."""

    def __init__(self, environ: dict[str, Any]) -> None:
        header = environ.pop("CONTENT_TYPE", "")
        super().__init__(environ)
        try:
            self.content_type, self.content_params = parse_header_parameters(header)
        except (LookupError, ValueError):
            header = self.content_type = header.partition(";")[0].strip().lower()
        self.META["CONTENT_TYPE"] = header


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[bytes], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        assert parser_context is not None
        request = parser_context["request"]
        if int(request.META["CONTENT_LENGTH"]) > MAX_BODY_BYTES:
            raise too_large()
        kind = (media_type or "").partition(";")[0].strip().lower() or _FORM
        if kind not in (self.media_type, _FORM):
            raise _not_json()
        text = _decode(stream.read())
        if kind == _FORM and "=" in text and not text.lstrip().startswith(("{", "[")):
            raise _not_json()  # it really is a form
        return read_json(text) if text.strip() else {}


def too_large() -> problems.Problem:
    return problems.TOO_LARGE(_("A body may have at most %(most)s bytes."), {"most": MAX_BODY_BYTES})


def _not_json() -> problems.Problem:
    return problems.UNSUPPORTED_MEDIA_TYPE(_("Send the body as JSON, with Content-Type: application/json."))


def _too_deep() -> problems.Problem:
    return problems.MALFORMED(_("JSON may be nested at most %(most)s deep."), {"most": MAX_NESTING})


def _decode(body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeError:
        raise problems.MALFORMED(_("The body is not valid text. Send UTF-8.")) from None


def read_json(text: str, nesting: int = MAX_NESTING) -> Any:
    try:
        data = msgspec.json.decode(text)
    except RecursionError:
        raise _too_deep() from None
    except (msgspec.DecodeError, UnicodeError) as error:
        reason = str(error).removeprefix("JSON is malformed: ")
        raise problems.MALFORMED(_("The body is not valid JSON: %(reason)s."), {"reason": reason}) from None
    if text.count("{") + text.count("[") > nesting and _deeper_than(nesting, data):
        raise _too_deep()
    return data


def _deeper_than(levels: int, data: Any) -> bool:
    if not isinstance(data, dict | list):
        return False
    items = data.values() if isinstance(data, dict) else data
    return levels == 0 or any(_deeper_than(levels - 1, item) for item in items)
