from random import Random

import pytest

from games.engine import bot_budget, chance
from games.fairness import handovers
from games.live import news, publishing, stream_slots
from tests.support.api import Api
from tests.support.commits import real_commits  # noqa: F401 (a fixture)
from tests.support.lock_order import lock_order_violations  # noqa: F401 (a fixture)
from tests.support.logs import written  # noqa: F401 (a fixture)
from tests.support.stack import Stack
from tests.support.time import SetClock
from tournaments import period_standings
from vatra_service.common import clock as server_clock
from vatra_service.common import rates


@pytest.fixture(autouse=True)
def _nothing_counted_yet():
    rates.windows.clear()
    stream_slots.held.clear()
    bot_budget.spent_until.clear()
    handovers.unsaved.clear()
    period_standings.cached.cache_clear()


@pytest.fixture
def clock():
    fixed = SetClock()
    with server_clock.using(lambda: fixed.ms, monotonic=lambda: fixed.ms):
        yield fixed


@pytest.fixture
def seeded():
    with chance.using(Random(1)):
        yield


@pytest.fixture
def api(db, clock, seeded):
    """A caller with no token, of a server whose time and chance are fixed."""
    return Api()


@pytest.fixture
def trio(api):
    return [api.register(username) for username in ("ana", "ben", "cleo")]


@pytest.fixture
def stack():
    with Stack() as processes:
        yield processes


@pytest.fixture
def outdated_by(monkeypatch, django_capture_on_commit_callbacks):
    """Does something, and gives the news of outdated views that its commit publishes."""

    def published_by(action):
        published = []
        with monkeypatch.context() as patch:
            patch.setattr(publishing, "publish", published.extend)
            with django_capture_on_commit_callbacks(execute=True):
                action()
        return [each for each in published if isinstance(each, news.OutdatedViews)]

    return published_by
