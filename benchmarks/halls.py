"""500 phones behind one router come in at the same moment and play two rounds, with the rates on."""

import asyncio
import csv
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager

import uvloop

from benchmarks import services
from benchmarks.phones import Network, Phone, TournamentPage, rounds_played
from tests.support.stack import Stack

_PHONES, _ROUNDS = 500, 2
_ORGANISER = {"username": "organiser", "password": "a benchmark's password"}
_BETWEEN_ROUNDS_SECONDS = 20
_MOST_SECONDS_A_ROUND = 1200


def run() -> None:
    systems: dict[str, Callable[[], AbstractContextManager[Stack]]] = {
        "one process on SQLite": alone,
        "as under Compose": lambda: services.production(VATRA_THROTTLE="on"),
    }
    for name, system in systems.items():
        print(name)
        with system() as stack:
            uvloop.run(_scan(stack, _cards(stack)))
            uvloop.run(evening(stack))


@contextmanager
def alone() -> Iterator[Stack]:
    with Stack() as stack:
        stack.web()
        yield stack


async def evening(stack: Stack, size: int = _PHONES, rounds: int = _ROUNDS) -> None:
    """With the organiser's page and a big screen open throughout."""
    network = Network(stack.port("web"))
    token = (await network.post("/players", body=_ORGANISER))["token"]
    made = await network.post("/tournaments", token, {"name": "Bench", "rounds": rounds})
    organiser, screen = TournamentPage(network, made, token, whole=True), TournamentPage(network, made, whole=True)
    await asyncio.gather(organiser.open(), screen.open())
    phones = [Phone(network, made) for _ in range(size)]
    async with _reported(stack, network, f"{size} guests open the tournament, join and agree"):
        await asyncio.gather(*(phone.enter(_letters(number)) for number, phone in enumerate(phones)))
        await organiser.until(lambda view: view["counts"]["agreed"] == size)
    async with asyncio.timeout(rounds * _MOST_SECONDS_A_ROUND), asyncio.TaskGroup() as playing:
        for phone in phones:
            playing.create_task(phone.play(rounds))
        for number in range(1, rounds + 1):
            async with _reported(stack, network, f"round {number}"):
                tapped = time.perf_counter()
                await network.post(f"{organiser.path}/rounds", token)
                await screen.until(lambda view, number=number: rounds_played(view) == number)  # type: ignore[misc]
                await asyncio.sleep(_BETWEEN_ROUNDS_SECONDS)
            numbered = [1000 * (phone.saw_numbers_at[number - 1] - tapped) for phone in phones]
            shown = [1000 * (phone.saw_tables_at[number - 1] - tapped) for phone in phones]
            print(f"    from the organiser's tap until a phone shows its table's number: {services.spread(numbered)}")
            print(f"    and until it shows who sits there: {services.spread(shown)}")
    for page in (*phones, organiser, screen):
        page.close()


def _cards(stack: Stack) -> list[str]:
    file = stack.folder / "members.csv"
    file.write_text("\n".join(["Name", *(f"Member {_letters(number)}" for number in range(_PHONES))]))
    printed = stack.manage("import_members", file, "--keep", "all", "--different", "all", check=True).stdout
    return [row["code"] for row in csv.DictReader(printed.splitlines())]


def _letters(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}").title()


async def _scan(stack: Stack, cards: list[str]) -> None:
    network = Network(stack.port("web"))

    async def scan(card: str) -> None:
        await network.get("/server")
        await network.get("/me", (await network.post("/tokens", body={"code": card}))["token"])

    async with _reported(stack, network, f"{len(cards)} members scan their cards"):
        await asyncio.gather(*map(scan, cards))


@asynccontextmanager
async def _reported(stack: Stack, network: Network, what: str) -> AsyncIterator[None]:
    network.refusals.clear()
    network.sent.clear()
    began, cpu_ms = time.perf_counter(), services.cpu_ms(stack, ["web"])
    yield
    seconds, cpu_seconds = time.perf_counter() - began, (services.cpu_ms(stack, ["web"]) - cpu_ms) / 1000
    refusals = "".join(f"; {count} of {kind}" for kind, count in network.refusals.most_common())
    print(f"  {what}: {seconds:.1f} s, {cpu_seconds:.1f} s of CPU; {network.refusals.total()} refusals{refusals}")
    own, games = network.sent["tournaments"] / 1e6, network.sent["games"] / 1e6
    print(
        f"    sent {network.sent.total() / 1e6:.1f} MB: {own:.1f} of the tournament, {games:.1f} of the games",
        flush=True,
    )
