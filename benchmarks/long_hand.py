"""Does a pass get slower as a hand goes on?"""

from statistics import median

import uvloop
from tqdm import trange

from benchmarks import services
from benchmarks.client import Client
from benchmarks.tables import Table

_PAIRS = 8


def run() -> None:
    with services.production() as stack:
        uvloop.run(_measure(Client(stack.port("web"))))


async def _measure(client: Client) -> None:
    tokens = await client.guests(13)
    times: dict[int, list[float]] = {10: [], 500: []}
    for _ in trange(_PAIRS, desc="pairs of tables", leave=False):
        tables = {middle: await Table.start(client, tokens) for middle in times}
        for middle, table in tables.items():
            for _ in range(middle - 6):
                await table.pass_on()
        for _ in range(11):  # in turn, so that the machine's drift falls on both
            for middle, table in tables.items():
                times[middle].append(await table.timed_pass())
    early, late = median(times[10]), median(times[500])
    print(f"13 seats, around pass 10: {early:.2f} ms; around pass 500: {late:.2f} ms ({late / early:.2f}x)")
