"""What tells a sandbox from any other server."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from players.models import Player
from sandbox import mark
from tests.support.api import PASSWORD
from tests.support.tables import Party

PAGES = ("/", "/rules", "/games/x/screen", "/nowhere", "/api/docs", "/admin/", "/admin/players/player/?_popup=1")


@pytest.mark.parametrize(("setting", "marked"), [(False, False), (True, False), (False, True)])
def test_the_routes_need_both_the_flag_and_the_mark(api, trio, settings, setting, marked):
    party = Party.gather(trio)
    settings.SANDBOX = setting
    if marked:
        mark.store()

    routes = ("/games", f"{party.path}/script", f"{party.path}/expire")

    assert [api.post(f"/sandbox{route}").refusal for route in routes] == ["not_found"] * 3
    assert party.view()["phase"] == "lobby"


def test_an_ordinary_server_never_looks_for_a_script(trio):
    with CaptureQueriesContext(connection) as queries:
        Party.gather(trio).start().play_until("naming")

    assert queries
    assert [query for query in queries if "sandbox" in query["sql"]] == []


@pytest.mark.parametrize("is_one", [True, False])
def test_the_api_and_every_page_say_whether_this_is_a_sandbox(api, client, settings, is_one):
    settings.SANDBOX = is_one
    pages = [client.get("/admin/login/"), client.get("/", headers={"Host": "unknown.test"})]
    client.force_login(Player.objects.create_superuser("owner", PASSWORD))
    pages += map(client.get, PAGES)

    assert api.get("/server").ok["sandbox"] is is_one
    assert {"Sandbox: for testing only" in page.text for page in pages} == {is_one}
    assert ("Probni poslužitelj" in client.get("/", headers={"Accept-Language": "hr"}).text) is is_one
