"""A real sandbox and its visitors, for each package of tests whose conftest.py imports them."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import CHROMIUM_FLAGS, HOME_NETWORK_HOST, Visitors
from tests.support.stack import Stack, program

expect.set_options(timeout=20_000)


@contextmanager
def _sandbox():
    # As if behind a proxy, so that each test's visitors have an address, and so rates, of their own.
    with Stack(ALLOWED_HOSTS=HOME_NETWORK_HOST, VATRA_PROXIES="1") as stack:
        stack.web(sandbox=True)
        yield stack


@pytest.fixture(scope="package")
def chromium():
    # Not for the whole run: Playwright keeps an event loop going, beside which Django refuses to query.
    with sync_playwright() as playwright:
        as_people_have_it = {"ignore_default_args": ["--disable-back-forward-cache"]}
        yield playwright.chromium.launch(executable_path=program("chromium"), args=CHROMIUM_FLAGS, **as_people_have_it)


@pytest.fixture(scope="package")
def server():
    with _sandbox() as stack:
        yield stack


@pytest.fixture
def own_server():
    """For a test that needs an empty club, or kills the server, whose outage would change other tests' verdicts."""
    with _sandbox() as stack:
        yield stack


@pytest.fixture
def sql(server):
    """Stands in for staff, since the API cannot set a policy or suspend anyone."""
    (file,) = (server.folder / "data").glob("*.sqlite3")
    with closing(sqlite3.connect(file, isolation_level=None, timeout=20)) as database:
        yield database.execute


@pytest.fixture
def policy(sql):
    def change(registration=True, guests=True, login_required=False):
        row = "players_accesspolicy (id, registration, guests, login_required)"
        sql(f"REPLACE INTO {row} VALUES (1, ?, ?, ?)", (registration, guests, login_required))

    yield change
    change()


@pytest.fixture
def visitors(request, chromium):
    stack = request.getfixturevalue("own_server" if "own_server" in request.fixturenames else "server")
    people = Visitors(chromium, stack.url())
    yield people
    people.leave()
