import pytest
from django.contrib.auth.models import Permission

from players.models import Player
from tests.api.conftest import unchanged  # noqa: F401
from tests.support.tournaments import Night


@pytest.fixture
def organiser(api):
    return api.register("organiser")


@pytest.fixture
def people(api):
    return [api.register(f"player{number}") for number in range(8)]


@pytest.fixture
def night(organiser, people):
    """Eight have agreed to two rounds at tables of four."""
    return Night(organiser, people, rounds=2, table_size=4)


@pytest.fixture
def news(api):
    reader = api.register("reader")
    Player.objects.get(username="reader").user_permissions.add(Permission.objects.get(codename="read_feed"))
    return lambda kind: [each for each in reader.get("/feed").ok["results"] if each["type"].startswith(kind)]
