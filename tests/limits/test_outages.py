from django.db import OperationalError
from django.test import Client

from players import rates
from players.models import Player
from tests.support.api import PASSWORD


def database_away(*args, **kwargs):
    raise OperationalError("connection refused")


def test_sign_ins_that_the_database_could_not_judge_are_no_wrong_passwords(api, monkeypatch):
    api.register("ana")
    credentials = {"username": "ana", "password": PASSWORD}
    with monkeypatch.context() as outage:
        outage.setattr(type(Player.objects), "named", database_away)
        for _ in range(rates.WRONG_PASSWORDS.most + 1):
            assert api.post("/tokens", credentials).refusal == "unavailable"

    assert api.post("/tokens", credentials).status == 201


def test_the_admin_answers_503_without_its_database(db, monkeypatch):
    monkeypatch.setattr(type(Player.objects), "named", database_away)

    answer = Client(headers={"Host": "localhost"}).post("/admin/login/", {"username": "ana", "password": PASSWORD})

    assert (answer.status_code, answer["Retry-After"]) == (503, "1")
