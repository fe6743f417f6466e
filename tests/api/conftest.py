from contextlib import contextmanager

import pytest
from django.apps import apps

from tests.support.tables import Party


@pytest.fixture
def unchanged(db):
    """A block that must leave every row of every table as it was."""

    def rows():
        ours = ("games", "players", "tournaments", "notifications")
        models = [model for app in ours for model in apps.get_app_config(app).get_models()]
        return {model.__name__: sorted(map(repr, model.objects.values_list())) for model in models}

    @contextmanager
    def block():
        before = rows()
        yield
        assert rows() == before

    return block


@pytest.fixture
def dan(api):
    """A player with no seat."""
    return api.register("dan")


@pytest.fixture
def lobby(trio):
    return Party.gather(trio)


@pytest.fixture
def passing(trio):
    """Seat 0 is to pass. Seats 1 and 2 could call Fire, and seat 0 could too."""
    party = Party.gather(trio, setup={"visibility": "public"})
    return party.deal("QS QH QD QC / AS AH AD AC / KS KH KD KC")


@pytest.fixture
def traveling(trio):
    """Seat 0 is to offer, and holds a set with the traveling card."""
    party = Party.gather(trio, setup={"visibility": "public"}, traveling_card=True)
    return party.deal("AS AH AD AC 2C / KS KH QD QC / KD KC QS QH")


@pytest.fixture
def naming(passing, clock):
    """Seat 1 has won and seat 2 has lost."""
    passing.do(1, "fire").ok
    for seat in (0, 2):
        clock.advance(100)
        passing.slam(seat).ok
    return passing


@pytest.fixture
def finished(naming):
    naming.play_until("finished")
    return naming
