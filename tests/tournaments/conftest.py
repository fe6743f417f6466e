import pytest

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
