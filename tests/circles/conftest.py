import pytest

from tests.support.circles import Group


@pytest.fixture
def friends(api):
    return [api.guest(name) for name in ("Ana", "Bo", "Cy")]


@pytest.fixture
def group(friends):
    """Ana leads it."""
    return Group(friends[0], friends[1:])
