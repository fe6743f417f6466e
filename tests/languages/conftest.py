import pytest

from tests.support.api import Api


@pytest.fixture
def speaking():
    """The same person, with a client that asks for a language."""

    def client(language, person):
        def send(method, path, headers, content):
            return person.send(method, path, {"Accept-Language": language} | headers, content)

        return Api(send, person.token, person.player)

    return client
