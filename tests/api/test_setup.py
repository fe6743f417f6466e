"""Opening a table, and changing what it is played for."""

import pytest

from games.models import PunishmentPlan, TermsPolicy
from tests.support.tables import Party

OWN = {"spades": "a song", "hearts": "<b>a poem</b>", "diamonds": "šala", "clubs": "x" * 200}
RANGES = {
    "max_players": (3, 13),
    "losses_to_end": (1, 5),
    "turn_seconds": (1, 600),
    "reaction_seconds": (1, 30),
    "lag_allowance_ms": (0, 3000),
    "pause_seconds": (0, 30),
    "bot_delay_ms": (0, 5000),
}


def set_policy(**fields):
    policy = TermsPolicy.current()
    for name, value in fields.items():
        setattr(policy, name, value)
    policy.save()


def test_a_new_table_is_a_private_lobby_with_the_defaults(dan):
    answer = dan.post("/games")

    view = answer.json
    assert answer.status == 201
    assert view == {
        "id": view["id"],
        "code": view["code"],
        "join_url": f"http://localhost/join/{view['code']}",
        "visibility": "private",
        "seq": 1,
        "phase": "lobby",
        "options": {
            "traveling_card": False,
            "max_players": 13,
            "losses_to_end": 1,
            "turn_seconds": 30,
            "reaction_seconds": 5,
            "lag_allowance_ms": 300,
            "pause_seconds": 4,
            "bot_delay_ms": 700,
            "rated": True,
            "auto_start": False,
        },
        "terms": {
            "revision": 1,
            "plan": "gentle",
            "penalties": PunishmentPlan.objects.get(slug="gentle").penalties,
            "on_screen": False,
        },
        "host": 0,
        **dict.fromkeys(("name", "reference", "finished_at", "organiser", "starts_at", "tournament", "circle")),
        "created_at": view["server_time"],
        "organising": False,
        "quick": False,
        "awaited": [],
        "seats": [
            {
                "seat": 0,
                "player_id": dan.player["id"],
                "username": "dan",
                "display_name": dan.player["display_name"],
                "label": dan.player["display_name"],
                "bot": None,
                "automated": False,
                "agreed": True,
                "autopilot": False,
                "left": False,
                "card_count": 0,
                "losses": 0,
            }
        ],
        "hand": None,
        "results": [],
        "punishment": None,
        "you": {
            "seat": 0,
            "cards": [],
            "actions": ["leave"],
            "passable": [],
            "offered": None,
            "may_take_over": False,
            "agree_by": None,
        },
        "deadline": "2027-01-15T09:00:00.000Z",
        "server_time": "2027-01-15T08:00:00.000Z",
        "abort_reason": None,
        "rematch": None,
        "banned": False,
    }


def test_links_start_with_the_public_url_if_there_is_one(dan, settings):
    settings.PUBLIC_URL = "https://vatra.example"

    assert dan.post("/games").ok["join_url"].startswith("https://vatra.example/join/")


@pytest.mark.parametrize(("end", "step"), [(0, -1), (1, 1)])
def test_options_go_to_the_ends_of_their_ranges_and_no_further(dan, unchanged, end, step):
    ends = {name: limits[end] for name, limits in RANGES.items()}

    assert dan.post("/games", {"options": ends}).ok["options"] == ends | {
        "traveling_card": False,
        "rated": True,
        "auto_start": False,
    }
    with unchanged():
        answer = dan.post("/games", {"options": {name: value + step for name, value in ends.items()}})
    assert answer.invalid_fields == [f"options.{name}" for name in RANGES]


def test_a_bad_setup_names_its_field(dan, unchanged):
    cases = [
        ({"visibility": "secret"}, "visibility"),
        ({"visibilty": "public"}, "visibilty"),
        ({"options": {"max_player": 4}}, "options.max_player"),
        ({"plan": "unheard-of"}, "plan"),
        ({"plan": "gentle", "penalties": OWN}, "penalties"),
        ({"penalties": OWN | {"clubs": "x" * 201}}, "penalties.clubs"),
        ({"penalties": OWN | {"clubs": "  "}}, "penalties.clubs"),
        ({"penalties": dict.fromkeys(("spades", "hearts", "clubs"), "x")}, "penalties.diamonds"),
    ]
    with unchanged():
        assert [dan.post("/games", body).invalid_fields for body, _ in cases] == [[field] for _, field in cases]


def test_a_host_picks_a_plan_or_writes_the_penalties(dan):
    assert dan.post("/games", {"plan": "gentle"}).ok["terms"]["plan"] == "gentle"
    assert dan.post("/games", {"penalties": OWN}).ok["terms"] == {
        "revision": 1,
        "plan": None,
        "penalties": OWN,
        "on_screen": False,
    }


def test_staff_choose_the_default_plan(dan):
    set_policy(default_plan_id="fitness")

    assert dan.post("/games").ok["terms"]["plan"] == "fitness"


def test_withdrawn_plans_and_forbidden_penalties_are_not_allowed(lobby, unchanged):
    host = lobby.people[0]
    PunishmentPlan.objects.filter(slug="fitness").update(withdrawn=True)
    set_policy(custom_penalties=False)

    assert {plan["slug"] for plan in host.everything("/punishment-plans")} == {"traditional", "gentle", "on-screen"}
    with unchanged():
        for body in ({"plan": "fitness"}, {"penalties": OWN}):
            for answer in (host.post("/games", body), host.patch(lobby.path, body)):
                assert (answer.status, answer.refusal) == (403, "plan_not_allowed")


def test_an_open_table_keeps_its_own_copy_of_a_plan(trio):
    party = Party.gather(trio, setup={"plan": "fitness"})
    penalties = party.view()["terms"]["penalties"]
    PunishmentPlan.objects.filter(slug="fitness").update(withdrawn=True, spades="a marathon")

    assert trio[0].patch(party.path, {"visibility": "public"}).ok["terms"]["penalties"] == penalties


@pytest.mark.parametrize(
    "change", [{"visibility": "public"}, {"options": {"turn_seconds": 9}}, {"plan": "fitness"}, {"penalties": OWN}]
)
def test_a_real_change_raises_the_revision_and_the_other_people_must_agree_again(trio, change):
    party = Party.gather(trio, bots=["easy"])

    view = trio[0].patch(party.path, change).ok

    assert view["terms"]["revision"] == 2
    assert [seat["agreed"] for seat in view["seats"]] == [True, False, False, True]
    assert party.do(1, "agree", {"revision": 1}).refusal == "terms_changed"
    assert party.do(0, "start").refusal == "terms_not_agreed"
    assert party.do(1, "agree", {"revision": 2}).ok["seats"][1]["agreed"]


def test_whatever_is_left_out_of_a_change_stays(trio):
    party = Party.gather(trio, setup={"visibility": "public", "penalties": OWN}, traveling_card=True, turn_seconds=9)
    before = party.view()

    view = trio[0].patch(party.path, {"options": {"pause_seconds": 0}}).ok

    assert view["options"] == before["options"] | {"pause_seconds": 0}
    assert (view["visibility"], view["terms"]["penalties"]) == ("public", OWN)


@pytest.mark.parametrize("terms", [{"plan": "gentle"}, {"penalties": OWN}])
def test_asking_for_what_is_already_so_changes_nothing(trio, unchanged, terms):
    party = Party.gather(trio, setup=terms)

    with unchanged():
        for body in (None, {}, terms | {"visibility": "private", "options": {"max_players": 13}}):
            assert trio[0].patch(party.path, body).ok["terms"]["revision"] == 1


def test_a_table_cannot_shrink_below_its_seats(trio, unchanged):
    party = Party.gather(trio, bots=["easy"])

    with unchanged():
        answer = trio[0].patch(party.path, {"plan": "gentle", "options": {"max_players": 3}})

    assert answer.invalid_fields == ["options.max_players"]


def test_after_the_start_any_change_is_in_the_wrong_phase(passing, unchanged):
    PunishmentPlan.objects.filter(slug="fitness").update(withdrawn=True)

    with unchanged():
        for plan in ("gentle", "fitness"):
            assert passing.people[0].patch(passing.path, {"plan": plan}).refusal == "wrong_phase"
        assert passing.people[0].patch(passing.path, {"plan": "unheard-of"}).invalid_fields == ["plan"]
