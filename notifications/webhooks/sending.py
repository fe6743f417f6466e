"""Makes one attempt to send. A receiver cannot make us wait long, read much, or connect to another address."""

import asyncio
import re
import ssl
from contextlib import suppress
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from typing import NamedTuple

import httpx
import standardwebhooks

from notifications.models import Attempt
from notifications.webhooks import addresses
from vatra_service import __version__
from vatra_service.common import clock

ATTEMPT_SECONDS = 10  # in all, from looking the host up until the answer's headers are in
_CONNECT_SECONDS = 4  # to each address, so that a dead one leaves time for the next
_EXCERPT_SECONDS = 1
_EXCERPT_BYTES = 300
_LONGEST_RETRY_AFTER = timedelta(days=1)

Outcome = Attempt.Outcome


class Message(NamedTuple):
    url: str
    secret: str
    id: str
    body: str


class Report(NamedTuple):
    outcome: Attempt.Outcome
    status: int | None = None
    detail: str = ""
    retry_after: timedelta | None = None


async def send(message: Message) -> Report:
    try:
        async with asyncio.timeout(ATTEMPT_SECONDS):
            url = httpx.URL(message.url)
            try:
                *first, last = await asyncio.wrap_future(addresses.look_up(url))
            except OSError:
                return Report(Outcome.UNKNOWN_HOST)
            for address in first:
                with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                    return await _post(message, url, address)
            return await _post(message, url, last)
    except addresses.Private:
        return Report(Outcome.PRIVATE)
    except (TimeoutError, httpx.TimeoutException):
        return Report(Outcome.TIMED_OUT)
    except (httpx.HTTPError, OSError) as error:
        return Report(Outcome.NO_CONNECTION, detail=_printable(str(error).encode(errors="replace")))


async def _post(message: Message, url: httpx.URL, address: str) -> Report:
    """Connects to the address that was checked, as a second DNS look-up could give a private one."""
    headers = _signed(message) | {"Host": url.netloc.decode(), "Content-Type": "application/json"}
    headers |= {"User-Agent": f"Vatra/{__version__}", "Accept-Encoding": "identity"}
    named = {"sni_hostname": url.raw_host.decode()}  # which the certificate must be for
    timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
    async with (
        httpx.AsyncClient(verify=_trusted(), trust_env=False, timeout=timeout) as client,
        client.stream(
            "POST", url.copy_with(host=address), content=message.body, headers=headers, extensions=named
        ) as answer,
    ):
        if answer.is_success:
            return Report(Outcome.ACCEPTED, answer.status_code)
        outcome = Outcome.REDIRECTED if answer.is_redirect else Outcome.REJECTED
        return Report(outcome, answer.status_code, await _excerpt(answer), _retry_after(answer))


def _retry_after(answer: httpx.Response) -> timedelta | None:
    """The header holds seconds or a date. One that cannot be read, or asks for no wait, counts as none."""
    value = answer.headers.get("Retry-After", "")
    try:
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
            seconds = float(value)
        else:
            date = parsedate_to_datetime(value)
            seconds = (date.replace(tzinfo=date.tzinfo or UTC) - clock.now()).total_seconds()
    except (ValueError, OverflowError):
        return None
    return timedelta(seconds=min(seconds, _LONGEST_RETRY_AFTER.total_seconds())) if seconds > 0 else None


def _signed(message: Message) -> dict[str, str]:
    now = clock.now()
    signature = standardwebhooks.Webhook(message.secret).sign(message.id, now, message.body)
    return {"webhook-id": message.id, "webhook-timestamp": str(int(now.timestamp())), "webhook-signature": signature}


async def _excerpt(answer: httpx.Response) -> str:
    read = b""
    with suppress(TimeoutError, httpx.HTTPError):
        async with asyncio.timeout(_EXCERPT_SECONDS):
            async for chunk in answer.aiter_raw():
                if len(read := read + chunk) >= _EXCERPT_BYTES:
                    break
    return _printable(read)


def _printable(text: bytes) -> str:
    return re.sub(rb"[^!-~]+", b" ", text[:_EXCERPT_BYTES]).decode().strip()


@cache
def _trusted() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # certifi's authorities, or those of SSL_CERT_FILE
