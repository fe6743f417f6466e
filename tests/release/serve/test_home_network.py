"""`serve --lan`. The adapters are made up, and every request goes to loopback."""

import sys
from urllib.parse import urlsplit

import ifaddr
import pytest

from tests.support.api import Api, over_http
from tests.support.stack import accepts
from vatra_service import home_network

_SERVE_WITH_ONE_ADAPTER = """
import runpy, sys, ifaddr
ip = sys.argv.pop(1)
ifaddr.get_adapters = lambda: [ifaddr.Adapter("wlan0", "wlan0", [ifaddr.IP(ip, 24, "wlan0")])]
runpy.run_path("manage.py", run_name="__main__")
"""


def serve(stack, adapter_address):
    port = stack.port("web")
    command = [sys.executable, "-c", _SERVE_WITH_ONE_ADAPTER, adapter_address, "serve", "--lan", "--port", port]
    stack.start("web", command, lambda: "Vatra is running" in stack.log("web") and accepts(port))


@pytest.mark.parametrize(
    ("adapters", "chosen"),
    [
        ({"lo": "127.0.0.1", "wlan0": "192.168.1.23"}, "192.168.1.23"),
        ({"eth0": "10.0.0.5", "wlan0": "192.168.1.23"}, "192.168.1.23"),
        ({"docker0": "172.17.0.1", "virbr0": "192.168.122.1", "wg0": "10.8.0.2", "en0": "10.0.0.5"}, "10.0.0.5"),
        ({"eth0": ("fd00::1", 0, 0), "wlan0": "172.20.10.2"}, "172.20.10.2"),
        ({"lo": "127.0.0.1", "eth0": "169.254.3.4", "eth1": "100.64.0.7"}, None),
        ({}, None),
    ],
)
def test_the_address_is_the_one_that_phones_in_the_room_can_reach(monkeypatch, adapters, chosen):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    assert home_network.address() == chosen


def test_the_announced_address_is_served_and_is_in_every_join_link(stack):
    serve(stack, "192.168.1.23")
    announced = f"http://192.168.1.23:{stack.port('web')}"
    as_a_phone = {"Host": urlsplit(announced).netloc}
    host = Api(over_http(stack.url())).guest()

    assert f"{announced}/\n" in stack.log("web")
    assert host.send("GET", "/", as_a_phone, b"").status == 200
    assert host.send("GET", "/", {"Host": "192.168.1.24"}, b"").status == 400
    for headers in (as_a_phone, {}):
        game = host.post("/games", headers=headers).ok
        assert game["join_url"] == f"{announced}/join/{game['code']}"


def test_without_a_home_network_the_server_stops_and_says_what_to_do(stack):
    with pytest.raises(AssertionError, match=r"No home network was found.*VATRA_PUBLIC_URL"):
        serve(stack, "127.0.0.1")
