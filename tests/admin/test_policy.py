from games.models import PunishmentPlan
from tests.support.api import PASSWORD
from tests.support.tables import Party

PLANS, TERMS, ACCESS = "/admin/games/punishmentplan/", "/admin/games/termspolicy/", "/admin/players/accesspolicy/"
CHORES = {"spades": "Sweep", "hearts": "Cook", "diamonds": "Shop", "clubs": "Wash up"}


def add_chores(owner, **changes):
    return owner.open(f"{PLANS}add/").submit(**{"name": "Chores", "slug": "Chores"} | CHORES | changes)


def test_a_new_plan_becomes_the_default(api, owner):
    add_chores(owner, spades="Sweep\u202e\x00")
    owner.open(TERMS).submit(default_plan="chores")
    assert api.guest().post("/games", {}).ok["terms"]["penalties"] == CHORES
    assert "already exists" in add_chores(owner, slug="CHORES").text


def test_the_default_plan_is_never_a_withdrawn_one(api, owner):
    add_chores(owner, withdrawn="on")
    assert "Select a valid choice" in owner.open(TERMS).submit(default_plan="chores").text
    default = PunishmentPlan.objects.get(slug="gentle")
    assert "This is the default plan" in owner.open(PLANS).follow(default.name).submit(withdrawn="on").text
    assert api.get("/server").ok["default_plan"] == "gentle"
    assert "gentle" in [plan["slug"] for plan in api.everything("/punishment-plans")]


def test_a_game_under_way_keeps_a_plan_that_is_edited_and_withdrawn(trio, owner):
    add_chores(owner)
    party = Party.gather(trio, setup={"plan": "chores"}).start()
    owner.open(PLANS).follow("Chores").submit(spades="Scrub", withdrawn="on")
    assert party.view()["terms"]["penalties"] == CHORES
    assert trio[0].post("/games", {"plan": "chores"}).refusal == "plan_not_allowed"


def test_host_written_penalties_can_be_forbidden(api, owner):
    owner.open(TERMS).submit(custom_penalties=False)
    assert api.guest().post("/games", {"penalties": CHORES}).refusal == "plan_not_allowed"


def test_a_club_can_close_its_doors(api, owner):
    ana = api.register("ana")
    owner.open(ACCESS).submit(registration=False, guests=False, login_required="on")
    assert api.post("/players", {"username": "ben", "password": PASSWORD}).refusal == "registration_closed"
    assert api.post("/guests", {"display_name": "Ben"}).refusal == "registration_closed"
    assert (api.get("/players/ana").status, ana.get("/players/ana").status) == (401, 200)
    assert "Access policy Changed Registration, Guests and" in owner.open("/admin/admin/logentry/").rows[0]
