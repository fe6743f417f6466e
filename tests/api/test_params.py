"""A problem's values come apart from its sentence."""

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from rest_framework import exceptions

from games.api.server import Server
from games.rules.refusals import Case, Why
from games.rules.state import Phase
from games.wording import SENTENCES
from tests.support.api import in_process


def test_a_refusal_names_its_values(passing):
    problem = passing.do(0, "pass", {"card": "ace of spades"}).json

    assert (problem["params"], problem["detail"]) == ({"card": "AS"}, "You do not hold AS. Pass one of your own cards.")
    assert passing.do(1, "pass", {"card": "AS"}).json["params"] == {"case": "to_pass", "seat": 0}
    assert passing.do(0, "start").json["params"] == {"phase": "passing"}


def test_the_seats_that_have_not_agreed_are_a_list(lobby):
    lobby.people[0].patch(lobby.path, {"plan": "fitness"}).ok

    problem = lobby.do(0, "start").json

    assert problem["params"] == {"seats": [1, 2]}
    assert problem["detail"].endswith("Waiting for seat 1, 2.")


def test_a_problem_without_values_has_empty_params(api):
    assert api.get("/me").json["params"] == {}


def test_every_code_case_and_phase_has_its_sentence():
    assert SENTENCES.keys() == set(Why)
    assert {variant for sentences in SENTENCES.values() for variant in sentences} >= {*Case, *Phase}


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [
        (Http404("a row's name"), 404, "not_found"),
        (PermissionDenied(), 403, "not_allowed"),
        (exceptions.NotFound(), 404, "not_found"),
        (exceptions.PermissionDenied(), 403, "not_allowed"),
        (exceptions.NotAuthenticated(), 401, "not_authenticated"),
        (exceptions.ParseError(), 400, "malformed"),
        (exceptions.NotAcceptable(), 406, "not_acceptable"),
        (exceptions.Throttled(wait=7), 429, "throttled"),
    ],
)
def test_djangos_and_drfs_own_exceptions_are_problems(db, monkeypatch, error, status, code):
    def fail(*_):
        raise error

    monkeypatch.setattr(Server, "get", fail)

    answer = in_process("GET", "/api/v1/server", {}, b"")

    assert (answer.status, answer.refusal) == (status, code)
    assert answer.headers.get("Retry-After") == ("7" if status == 429 else None)
    assert b"row" not in answer.content


def test_only_ten_of_a_bodys_thousand_unknown_fields_are_named(passing):
    answer = passing.do(0, "pass", {"card": "QS"} | {f"f{number}": 0 for number in range(1000)})

    assert [error["field"] for error in answer.json["errors"]] == [f"f{number}" for number in range(10)]
