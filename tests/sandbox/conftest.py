import pytest

from sandbox import mark


@pytest.fixture
def sandbox(api, settings):
    """A caller with no token, of a sandbox in this process."""
    settings.SANDBOX = True
    mark.store()
    return api
