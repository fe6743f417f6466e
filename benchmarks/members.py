"""Importing 500 and 5,000 members from a workbook, and what that does to the moves of a game on the same server."""

import asyncio
import time
from io import BytesIO
from statistics import median

import httpx
import openpyxl
import uvloop
from bs4 import BeautifulSoup
from tqdm import tqdm

from benchmarks import services
from benchmarks.client import Client
from benchmarks.tables import Table
from tests.support import member_lists
from tests.support.stack import Stack

_SIZES = (500, 5000)
_ROUNDS = 3
_PASSWORD = "a benchmark's password"
_PAGE = "/admin/players/player/import/"
_BIRDS = ("Čaplja", "Ždral", "Šojka", "Ćuk", "Sova", "Vuga", "Kos")


def run() -> None:
    for database in ("SQLite", "PostgreSQL"):
        with Stack(VATRA_THROTTLE="off", DJANGO_SUPERUSER_PASSWORD=_PASSWORD) as stack:
            if database == "PostgreSQL":
                stack.postgres()
            stack.manage("createsuperuser", "--username", "bench", "--noinput", check=True)
            stack.web()
            print(f"on {database}")
            _compare(stack)
            _awkward_workbooks(stack)
            uvloop.run(_beside_a_game(stack))


def _compare(stack: Stack) -> None:
    """The sizes take turns, and every list is of new people."""
    for how, importing in {"the command, with Python's start": _by_command, "the admin": _in_the_admin}.items():
        rounds = tqdm(range(_ROUNDS), desc=how, leave=False)
        times = [[importing(stack, _workbook(size), size) for size in _SIZES] for _ in rounds]
        small, large = (median(column) for column in zip(*times, strict=True))
        print(f"  {how}: {small:.2f} s for 500, {large:.2f} s for 5,000 ({large / small:.1f}x)")


def _awkward_workbooks(stack: Stack) -> None:
    workbooks = {
        "an attendance workbook of 800 x 80": (member_lists.attendance(), 800),
        "200 sheets, each with a formatted last row": (member_lists.formatted_to_the_last_row(), 1),
    }
    for what, (workbook, size) in workbooks.items():
        seconds = median(_by_command(stack, workbook, size, dry_run=True) for _ in range(_ROUNDS))
        print(f"  {what} ({len(workbook) / 1000:.0f} KB): read in {seconds:.2f} s, with Python's start")


async def _beside_a_game(stack: Stack) -> None:
    client = Client(stack.port("web"))
    tables = [await Table.start(client, await client.guests(4)) for _ in range(4)]

    async def a_pass() -> float:
        await asyncio.sleep(0.02)
        return await next(table for table in tables if not table.in_stalemate).timed_pass()

    print(f"  a pass, with no import: {services.spread([await a_pass() for _ in range(100)])}")
    workbook, times = _workbook(_SIZES[-1]), []
    importing = asyncio.create_task(asyncio.to_thread(_in_the_admin, stack, workbook, _SIZES[-1]))
    while not importing.done():
        times.append(await a_pass())
    await importing
    print(f"  a pass, while the admin imports 5,000: {services.spread(times)}")


def _workbook(size: int) -> bytes:
    book, saved, flock = openpyxl.Workbook(), BytesIO(), time.time_ns() % 10**9
    sheet = book.worksheets[0]
    sheet.append(["Ime", "Prezime", "Razred"])
    for number in range(size):  # in classes of 25, with some namesakes
        sheet.append([_BIRDS[number % len(_BIRDS)], f"Jato{flock}-{number // 10}", f"{number // 25} of {flock}"])
    book.save(saved)
    return saved.getvalue()


def _by_command(stack: Stack, workbook: bytes, size: int, dry_run: bool = False) -> float:
    (file := stack.folder / "members.xlsx").write_bytes(workbook)
    began = time.perf_counter()
    printed = stack.manage("import_members", file, *["--dry-run"] * dry_run, check=True)
    assert f"{'Would make' if dry_run else 'Made'}: {size}." in printed.stderr
    return time.perf_counter() - began


def _in_the_admin(stack: Stack, workbook: bytes, size: int) -> float:
    """The preview, the confirmation and the first 200 cards."""
    with httpx.Client(base_url=stack.url(), trust_env=False, timeout=60) as browser:
        token = {"csrfmiddlewaretoken": browser.get("/admin/login/").cookies["csrftoken"]}
        browser.post("/admin/login/", data=token | {"username": "bench", "password": _PASSWORD})
        token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        began = time.perf_counter()
        preview = browser.post(_PAGE, data=token, files={"file": ("members.xlsx", workbook)}).text
        above_the_rows = preview.partition('<div id="reading">')[0]
        hidden = BeautifulSoup(above_the_rows, "html.parser").select("form.members [type=hidden]")
        form = {str(field["name"]): str(field["value"]) for field in hidden}
        assert f"Made {size} accounts." in browser.post(_PAGE, data=form | {"confirm": "yes"}).text
        return time.perf_counter() - began
