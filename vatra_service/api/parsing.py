import json
from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest
from django.utils.http import parse_header_parameters
from django.utils.translation import gettext_lazy as _
from rest_framework.parsers import BaseParser

from vatra_service.api import problems

MAX_BODY_BYTES = 16 * 1024
MAX_NESTING = 8
_FORM = "application/x-www-form-urlencoded"  # what `curl -d` calls any body


class Utf8Request(WSGIRequest):
    """Django decodes the query in the body's charset, and fails on an odd one before any middleware can answer."""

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
        request: HttpRequest = parser_context["request"]._request
        if int(request.META["CONTENT_LENGTH"]) > MAX_BODY_BYTES:
            raise too_large()
        kind = request.content_type or _FORM
        if kind not in (self.media_type, _FORM) and not kind.endswith("+json"):
            raise _not_json()
        text = _text(stream.read(), (request.content_params or {}).get("charset")).removeprefix("\ufeff").strip()
        if kind == _FORM and "=" in text and not text.startswith(("{", "[")):
            raise _not_json()
        return read_json(text) if text else {}


def too_large() -> problems.Problem:
    return problems.TOO_LARGE(_("A body may have at most %(most)s bytes."), {"most": MAX_BODY_BYTES})


def _not_json() -> problems.Problem:
    return problems.UNSUPPORTED_MEDIA_TYPE(_("Send the body as JSON, with Content-Type: application/json."))


def _too_deep() -> problems.Problem:
    return problems.MALFORMED(_("JSON may be nested at most %(most)s deep."), {"most": MAX_NESTING})


def _text(body: bytes, charset: str | None) -> str:
    try:
        return body.decode(charset or json.detect_encoding(body))
    except LookupError:
        raise problems.UNSUPPORTED_MEDIA_TYPE(_("That charset is not known. Send UTF-8.")) from None
    except ValueError:
        raise problems.MALFORMED(_("The body is not valid text. Send UTF-8.")) from None


def read_json(text: str, nesting: int = MAX_NESTING) -> Any:
    try:
        data = msgspec.json.decode(text)
    except RecursionError:
        raise _too_deep() from None
    except (msgspec.DecodeError, UnicodeError) as error:
        reason = str(error).removeprefix("JSON is malformed: ")
        raise problems.MALFORMED(_("The body is not valid JSON: %(reason)s."), {"reason": reason}) from None
    if _deeper_than(nesting, data):
        raise _too_deep()
    return data


def _deeper_than(levels: int, data: Any) -> bool:
    if not isinstance(data, dict | list):
        return False
    items = data.values() if isinstance(data, dict) else data
    return levels == 0 or any(_deeper_than(levels - 1, item) for item in items)
