"""The tests' client holds every problem to the catalogue of its language. These ask for each kind in Croatian."""

import pytest
from django.utils.functional import lazystr

from games.api.server import Server
from tests.support.api import PASSWORD
from tests.support.tables import Party
from vatra_service.api.problems import invalid

ODD_VALUES = (None, "", "\0", "x" * 2000, -1, 10**400, 1.5, [], {}, True, "%s %(most)s {0}")


def test_a_refusal_is_translated_with_its_values(trio, speaking):
    party = Party.gather(trio).deal("QS QH QD QC / AS AH AD AC / KS KH KD KC")

    problem = speaking("hr", trio[0]).post(f"{party.path}/pass", {"card": "as pik"}).json

    assert (problem["detail"], problem["params"]) == ("Nemaš kartu AS. Dodaj jednu od svojih karata.", {"card": "AS"})


def test_each_field_error_has_its_own_values(api, speaking):
    problem = speaking("hr", api).post("/players", {"username": "ana", "password": "x", "display_name": "x" * 41}).json

    assert problem["errors"] == [
        {"field": "password", "detail": "Prekratko je. Najmanji broj znakova: 8.", "params": {"least": 8}},
        {"field": "display_name", "detail": "Predugo je. Najveći broj znakova: 40.", "params": {"most": 40}},
    ]
    assert problem["params"] == {"least": 8, "most": 40}


def test_whatever_is_wrong_with_a_field_is_said_in_croatian(trio, speaking):
    party, ana = Party.gather(trio), speaking("hr", trio[0])
    statuses = set()

    for value in ODD_VALUES:
        bodies = {
            "/players": {"username": value, "password": value, "display_name": value, str(value): 1},
            "/games": {"plan": value, "visibility": value, "penalties": {"spades": value}, "options": {"x": 1}},
            f"{party.path}/agree": {"revision": value, "x": 1},
            f"{party.path}/slam": {"fire_id": value, "reaction_ms": value, "x": 1},
            f"{party.path}/punishment/reveal": {"all": value, "x": 1},
            f"{party.path}/pass": {"card": value},
            f"{party.path}/start": {"x": value},
        }
        statuses |= {ana.post(path, body).status for path, body in bodies.items()}
    statuses |= {ana.get(path).status for path in ("/games?phase=x&limit=0", "/players/ana/games?since=x&opponent=!")}
    statuses.add(ana.post("/tokens", {"username": "ana", "password": PASSWORD}, raw=b"{").status)

    assert statuses == {400}


@pytest.mark.parametrize(
    ("detail", "complaint"),
    [
        ("Nobody has translated this.", "not from the catalogue"),
        ("You may not do that.", "not from the catalogue"),
        ("Ova putanja prima: GET.", "not in params"),
    ],
)
def test_the_check_of_problems_can_fail(api, speaking, monkeypatch, detail, complaint):
    def fail(*_):
        raise invalid("field", lazystr(detail))

    monkeypatch.setattr(Server, "get", fail)

    with pytest.raises(AssertionError, match=complaint):
        speaking("hr", api).get("/server")
