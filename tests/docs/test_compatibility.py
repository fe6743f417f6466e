import json
from copy import deepcopy
from pathlib import Path

import pytest

from tests.docs.compatibility import breaks
from vatra_service.api.reference import openapi_document

RELEASED = {path.stem: json.loads(path.read_text()) for path in Path(__file__).parent.glob("openapi-*.json")}
FIRST = RELEASED["openapi-1.0.0"]


@pytest.mark.parametrize("release", RELEASED)
def test_nothing_that_a_release_offered_is_gone(release):
    assert breaks(RELEASED[release], json.loads(json.dumps(openapi_document()))) == []


def found_after(change):
    later = deepcopy(FIRST)
    change(later["paths"], later["components"]["schemas"])
    return breaks(FIRST, later)


def wait_of(paths):
    return next(each for each in paths["/games/{game_id}/events"]["get"]["parameters"] if each["name"] == "wait")


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda paths, _: paths.pop("/guests"), "POST /guests was removed"),
        (lambda paths, _: paths["/games"].pop("get"), "GET /games was removed"),
        (lambda paths, _: wait_of(paths).update(name="linger"), "GET /games/{game_id}/events wait was removed"),
        (lambda paths, _: wait_of(paths).update(required=True), "GET /games/{game_id}/events wait is now required"),
        (lambda paths, _: paths["/games"]["post"]["requestBody"].update(required=True), "body is now required"),
        (lambda _, schemas: schemas.pop("Tally"), "schema Tally was removed"),
        (lambda _, schemas: schemas["Reaction"]["properties"].pop("ms"), "Reaction.ms was removed"),
        (lambda _, schemas: schemas["Reaction"]["required"].remove("ms"), "Reaction.ms may now be left out"),
        (lambda _, schemas: schemas["Reaction"]["properties"]["seat"].update(type="string"), "integer was removed"),
        (lambda _, schemas: schemas["Slam"]["properties"].pop("reaction_ms"), "Slam.reaction_ms was removed"),
        (lambda _, schemas: schemas["Slam"]["required"].append("reaction_ms"), "Slam.reaction_ms is now required"),
        (lambda _, schemas: schemas["NewGuest"]["properties"]["display_name"].update(maxLength=9), "narrower"),
        (lambda _, schemas: schemas["Phase"]["enum"].remove("paused"), "Phase: paused was removed"),
        (lambda _, schemas: schemas["Phase"]["enum"].append("judging"), "Phase may now be judging"),
        (lambda _, schemas: schemas["Update"]["properties"]["events"]["items"]["anyOf"].pop(), "Event was removed"),
    ],
)
def test_a_break_is_found(change, found):
    assert any(found in each for each in found_after(change))


def changed_today(change):
    today = json.loads(json.dumps(openapi_document()))
    later = deepcopy(today)
    change(later["components"]["schemas"])
    return today, later


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda schemas: schemas["KnownAction"]["enum"].remove("slam"), "Action: slam was removed"),
        (lambda schemas: schemas["KnownLossReason"]["enum"].remove("last"), "LossReason: last was removed"),
        (lambda schemas: schemas["Event"]["oneOf"].pop(0), "Update.events[]: PlayerJoinedEvent was removed"),
        (lambda schemas: schemas["Suit"]["enum"].append("stars"), "Suit may now be stars"),
    ],
)
def test_room_for_additions_hides_no_break(change, found):
    today, later = changed_today(change)

    assert found in breaks(FIRST, later)
    assert found in breaks(today, later)


def test_a_new_value_or_event_breaks_only_a_release_that_left_no_room_for_it():
    def add(schemas):
        schemas["KnownAction"]["enum"].append("wink")
        schemas["WinkedEvent"] = schemas["SlammedEvent"]
        schemas["Event"]["oneOf"].insert(0, {"$ref": "#/components/schemas/WinkedEvent"})

    today, later = changed_today(add)

    assert breaks(today, later) == []
    assert breaks(FIRST, later) == ["Action may now be wink", "Update.events[] may now be WinkedEvent"]


def test_additions_are_no_break():
    def add(paths, schemas):
        paths["/news"] = paths["/server"]
        schemas["Slam"]["properties"]["hand"] = {"type": "integer"}
        schemas["Reaction"]["properties"]["hand"] = {"type": "integer"}
        schemas["Reaction"]["required"].append("hand")

    assert found_after(add) == []
