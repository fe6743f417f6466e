"""500 phones behind one router come in at the same moment, with the rates on."""

import asyncio
import csv
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import uvloop

from benchmarks import services
from benchmarks.client import Answer, Client, Json
from tests.support.stack import Stack

_PHONES = 500
_ORGANISER = {"username": "organiser", "password": "a benchmark's password"}


class Phones(Client):
    """Counts the answers, as `Client` repeats a refused request in silence."""

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.statuses: Counter[int] = Counter()

    async def send(self, method: str, path: str, token: str = "", body: Json | None = None, key: str = "") -> Answer:
        answer = await super().send(method, path, token, body, key)
        self.statuses[answer.status] += 1
        return answer


def run() -> None:
    systems: dict[str, Callable[[], AbstractContextManager[Stack]]] = {
        "one process on SQLite": _alone,
        "as under Compose": lambda: services.production(VATRA_THROTTLE="on"),
    }
    for name, system in systems.items():
        print(name)
        with system() as stack:
            uvloop.run(_hall(stack.port("web"), _cards(stack)))


@contextmanager
def _alone() -> Iterator[Stack]:
    with Stack() as stack:
        stack.web()
        yield stack


def _cards(stack: Stack) -> list[str]:
    file = stack.folder / "members.csv"
    file.write_text("\n".join(["Name", *(f"Member {_letters(number)}" for number in range(_PHONES))]))
    return [row["code"] for row in csv.DictReader(stack.manage("import_members", file, check=True).stdout.splitlines())]


def _letters(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}").title()


async def _hall(port: int, cards: list[str]) -> None:
    phones = Phones(port)
    organiser = (await phones.post("/players", body=_ORGANISER))["token"]
    made = await phones.post("/tournaments", organiser, {"name": "Bench"})
    path, code = f"/tournaments/{made['id']}", made["code"]

    async def scan(number: int) -> None:
        await phones.get("/server")
        token = (await phones.post("/tokens", body={"code": cards[number]}))["token"]
        await phones.get("/me", token)

    async def enter(number: int) -> None:
        """As the tournament's page does."""
        await phones.get("/server")
        looking = await phones.follow(path, query=f"?code={code}")
        token = (await phones.post("/guests", body={"display_name": _letters(number), "code": code}))["token"]
        await phones.post("/tournaments/join", token, {"code": code})
        await phones.post(f"{path}/agree", token)
        looking.close()
        streams.append(await phones.follow(path, token))

    streams: list[asyncio.Transport] = []
    await _together(phones, "members scan their cards", scan)
    await phones.post("/tokens", body=_ORGANISER)
    await _together(phones, "guests join a tournament, agree and follow it", enter)
    for stream in streams:
        stream.close()


async def _together(phones: Phones, what: str, come_in: Callable[[int], Awaitable[None]]) -> None:
    phones.statuses.clear()
    began = time.perf_counter()
    await asyncio.gather(*map(come_in, range(_PHONES)))
    refused = f"{phones.statuses[429]} throttled, {phones.statuses[503]} shed and repeated"
    print(f"  {_PHONES} {what}: all in after {time.perf_counter() - began:.1f} s; {refused}")
