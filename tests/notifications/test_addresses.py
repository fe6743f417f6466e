"""The resolver is a stand-in, and so is whatever would connect."""

import asyncio

import httpx
import pytest

from notifications.models import new_secret
from notifications.webhooks import addresses, sending

URL = "https://relay.test/vatra"
PUBLIC = ("93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822")
PRIVATE = (
    *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.0.7", "100.64.0.1"),
    *("192.0.0.100", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff0e::1", "2001::1", "2001:db8::1"),
    *("::ffff:127.0.0.1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::"),
)


@pytest.fixture(autouse=True)
def tried(monkeypatch):
    """The addresses that would have been connected to. None of them answers."""
    tried = []

    async def post(message, url, address):
        tried.append(address)
        raise httpx.ConnectError("refused")

    monkeypatch.setattr(sending, "_post", post)
    return tried


def send():
    return asyncio.run(sending.send(sending.Message(URL, new_secret(), "id", "{}"))).outcome


@pytest.mark.parametrize("address", PRIVATE)
def test_a_host_with_any_private_address_is_refused_on_saving_and_on_sending(hosts, tried, address):
    hosts["relay.test"] = [PUBLIC[0], address]

    assert "That address is private" in addresses.objection_to(URL)
    assert (send(), tried) == ("private", [])


def test_each_public_address_is_tried_in_turn(hosts, tried):
    hosts["relay.test"] = list(PUBLIC)

    assert addresses.objection_to(URL) is None
    assert (send(), tried) == ("no_connection", list(PUBLIC))


def test_a_setting_allows_private_addresses(hosts, tried, settings):
    hosts["relay.test"], settings.PRIVATE_WEBHOOKS = ["10.0.0.1"], True

    assert addresses.objection_to(URL) is None
    assert (send(), tried) == ("no_connection", ["10.0.0.1"])


def test_a_sandbox_sends_only_to_loopback_whatever_that_setting_says(hosts, tried, settings):
    settings.SANDBOX = settings.PRIVATE_WEBHOOKS = True
    for address in (PUBLIC[0], "10.0.0.1"):
        hosts["relay.test"] = ["127.0.0.1", address]
        assert "only to its own machine" in addresses.objection_to(URL)
        assert (send(), tried) == ("private", [])

    hosts["relay.test"], settings.PRIVATE_WEBHOOKS = ["127.0.0.1", "::1"], False
    assert addresses.objection_to(URL) is None
    assert (send(), tried) == ("no_connection", ["127.0.0.1", "::1"])


def test_an_unknown_host_is_named_as_such():
    assert "not found" in addresses.objection_to(URL)
    assert send() == "unknown_host"


@pytest.mark.parametrize(
    "typed",
    [
        *("", "relay.test", "ftp://relay.test", "file:///etc/hosts", "http://", "http://[::", "http://relay.test:x"),
        *("http://relay.test:0", "http://relay.test:99999", "http://relay .test", "http://relay.test/\0"),
        *("http://xn--", "http://\N{PILE OF POO}\u200d.test"),
    ],
)
def test_what_is_no_url_is_refused(hosts, typed):
    hosts["relay.test"] = [PUBLIC[0]]

    assert "Use a whole address" in addresses.objection_to(typed)
