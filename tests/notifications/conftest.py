import pytest

from notifications.webhooks import addresses
from players.models import Player
from tests.support.admin import Operator
from tests.support.api import PASSWORD
from tests.support.feed import Reader, let_read_the_feed


@pytest.fixture
def reader(api):
    account = api.register("reader")
    let_read_the_feed("reader")
    return Reader(account)


@pytest.fixture
def owner(api):
    Player.objects.create_superuser("owner", PASSWORD)
    return Operator("owner")


@pytest.fixture(autouse=True)
def hosts(monkeypatch):
    """Stands in for the resolver, so that no test asks a real one."""
    known = {"127.0.0.1": ["127.0.0.1"]}

    def resolve(host):
        if host not in known:
            raise OSError("no such host")
        return known[host]

    monkeypatch.setattr(addresses, "resolve", resolve)
    return known
