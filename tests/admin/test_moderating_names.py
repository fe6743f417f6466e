import pytest
from django.apps import apps

from tests.support.api import PASSWORD
from tests.support.tables import Party


def page_of(operator, person):
    return operator.open(f"/admin/players/player/{person.player['id']}/change/")


def tables_holding(word):
    return [model.__name__ for model in apps.get_models() if word in str(list(model.objects.values_list())).lower()]


@pytest.fixture
def rude(api, moderator):
    """A player of whom the log already speaks."""
    player = api.register("rudeword", display_name="Rudeword")
    page_of(moderator, player).submit(display_name="Very Rudeword")
    assert tables_holding("rudeword") == ["Player"]
    return player


def test_a_replaced_name_reaches_the_table_at_once_and_survives_nowhere(trio, rude, moderator):
    party = Party.gather([*trio[:2], rude]).start()
    before = party.view()
    page_of(moderator, rude).submit(username="polite", display_name=" <b>Polite\u202e\n")
    update = trio[0].get(f"{party.path}/events?after={before['seq']}").ok
    assert [(event["type"], event["seat"]) for event in update["events"]] == [("player_renamed", 2)]
    assert party.view()["seats"][2]["display_name"] == "<b>Polite"
    assert party.view()["deadline"] == before["deadline"]
    assert tables_holding("rudeword") == []


def test_a_name_that_cannot_be_seen_is_refused(rude, moderator):
    assert "required" in page_of(moderator, rude).submit(display_name="\u200b").text
    assert rude.get("/me").ok["display_name"] == "Very Rudeword"


def test_a_name_erased_by_staff_survives_nowhere(rude, moderator):
    page_of(moderator, rude).follow("Erase").submit(certain="on")
    assert tables_holding("rudeword") == []


def test_a_name_erased_by_its_player_survives_nowhere(rude):
    rude.post("/me/erase", {"password": PASSWORD}).ok
    assert tables_holding("rudeword") == []
