"""`serve --lan`. The adapters are made up, and every request goes to loopback."""

import sys
from urllib.parse import urlsplit

import ifaddr
import psutil
import pytest

from tests.support.api import Api, over_http
from tests.support.stack import accepts
from vatra_service import home_network

HOME = "127.0.0.2"
_SERVE_AT_HOME = """
import runpy, sys
from vatra_service import home_network
ip = sys.argv.pop(1)
home_network.address = lambda preferred: preferred or ip
runpy.run_path("manage.py", run_name="__main__")
"""


def serve(stack, home_address):
    port = stack.port("web")
    command = [sys.executable, "-c", _SERVE_AT_HOME, home_address, "serve", "--lan", "--port", port]
    stack.start("web", command, lambda: "Vatra is running" in stack.log("web") and accepts(port))


def listening(stack):
    sockets = psutil.Process(stack.processes["web"].pid).net_connections()
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}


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


def test_the_operator_may_choose_any_address_of_this_machine_and_no_other(monkeypatch):
    found = [ifaddr.Adapter(ip, "eth", [ifaddr.IP(ip, 24, "eth")]) for ip in ("192.168.1.23", "10.0.0.5")]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    assert home_network.address(preferred="10.0.0.5") == "10.0.0.5"
    assert home_network.address(preferred="10.0.0.6") == home_network.address(preferred="club.local") == "192.168.1.23"


def test_the_announced_address_is_served_and_is_in_every_join_link(stack):
    serve(stack, HOME)
    announced = f"http://{HOME}:{stack.port('web')}"
    as_a_phone = {"Host": urlsplit(announced).netloc}
    host = Api(over_http(stack.url())).guest()

    assert f"{announced}/\n" in stack.log("web")
    assert listening(stack) == {"127.0.0.1", HOME}
    assert over_http(announced)("GET", "/", {}, b"").status == 200
    assert host.send("GET", "/", {"Host": "192.168.1.24"}, b"").status == 400
    for headers in (as_a_phone, {}):
        game = host.post("/games", headers=headers).ok
        assert game["join_url"] == f"{announced}/join/{game['code']}"


def test_without_a_home_network_the_server_stops_and_says_what_to_do(stack):
    with pytest.raises(AssertionError, match=r"No home network was found.*VATRA_PUBLIC_URL"):
        serve(stack, "")


def test_a_public_url_chooses_the_address_and_opens_no_other(stack):
    stack.env["VATRA_PUBLIC_URL"] = f"http://127.0.0.3:{stack.port('web')}"

    serve(stack, HOME)

    assert listening(stack) == {"127.0.0.1", "127.0.0.3"}


@pytest.mark.parametrize(("settings", "home"), [({}, HOME), ({"VATRA_PROXIES": "1"}, None)])
def test_debug_pages_are_not_served_to_others(stack, settings, home):
    stack.env |= {"DEBUG": "on"} | settings

    with pytest.raises(AssertionError, match="DEBUG shows secrets"):
        serve(stack, home) if home else stack.web()
