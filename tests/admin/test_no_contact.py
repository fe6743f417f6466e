"""What the club forbids holds at the start of a game, whenever its lobby was opened."""

import pytest

from games.models import Agreement, PunishmentPlan, TermsPolicy
from tests.support.tables import Party

PLANS, TERMS = "/admin/games/punishmentplan/", "/admin/games/termspolicy/"
CHORES = {"spades": "Sweep", "hearts": "Cook", "diamonds": "Shop", "clubs": "Wash up"}


@pytest.fixture(autouse=True)
def _a_club_that_plays_the_traditional_game(db):
    TermsPolicy(default_plan_id="traditional").save()


def edit_plan(owner, slug, **changes):
    return owner.open(f"{PLANS}{PunishmentPlan.objects.get(slug=slug).pk}/change/").submit(**changes)


def withdraw_and_forbid(owner):
    owner.open(TERMS).submit(default_plan="gentle", custom_penalties=False)
    edit_plan(owner, "traditional", withdrawn="on")


def switch_contact_off(owner):
    return owner.open(TERMS).submit(no_contact="on")


def finished(people, **setup):
    party = Party.gather(people, setup=setup).start()
    party.play_until("finished")
    return party


def rematch_of(party):
    (game_id,) = {party.do(seat, "rematch").ok["id"] for seat in range(3)}
    return Party(party.people, game_id)


@pytest.mark.parametrize("ban", [withdraw_and_forbid, switch_contact_off])
def test_no_open_lobby_starts_with_what_is_now_forbidden_until_its_host_chooses_again(trio, owner, ban):
    lobbies = [Party.gather(trio), Party.gather(trio, setup={"penalties": CHORES}), rematch_of(finished(trio))]
    under_way = Party.gather(trio).start()

    ban(owner)

    for lobby in lobbies:
        before = lobby.view()
        assert lobby.do(0, "start").refusal == "plan_not_allowed"
        assert lobby.view() == before
        revision = trio[0].patch(lobby.path, {"plan": "gentle"}).ok["terms"]["revision"]
        for seat in (1, 2):
            lobby.do(seat, "agree", {"revision": revision}).ok
        assert lobby.start().view()["phase"] == "passing"
    assert under_way.play_until("finished")["terms"]["plan"] == "traditional"
    assert under_way.do(0, "rematch").refusal == "plan_not_allowed"


def test_the_one_switch_changes_the_default_and_what_is_offered(api, owner):
    assert "The default plan is now “Gentle”" in switch_contact_off(owner).text
    server, host = api.get("/server").ok, api.guest()
    assert (server["no_contact"], server["custom_penalties"], server["default_plan"]) == (True, False, "gentle")
    assert {plan["contact"] for plan in api.everything("/punishment-plans")} == {False}
    assert host.post("/games").ok["terms"]["plan"] == "gentle"
    for setup in ({"plan": "traditional"}, {"penalties": CHORES}):
        assert host.post("/games", setup).refusal == "plan_not_allowed"
    assert "This is the default plan" in edit_plan(owner, "gentle", contact="on").text


def test_the_admin_shows_as_offered_only_what_the_api_offers(api, owner):
    def offered():
        listed = {
            row.select_one(".field-slug").text for row in rows() if row.select_one(".field-offered").text == "Yes"
        }
        choices = {each["value"] for each in owner.open(TERMS).html.select("[name=default_plan] option")}
        assert listed == choices == {plan["slug"] for plan in api.everything("/punishment-plans")}
        return listed

    def rows():
        return owner.open(PLANS).html.select("#result_list tbody tr")

    assert "traditional" in offered()
    switch_contact_off(owner)
    assert "traditional" not in offered()
    assert "Offered: No: “No physical contact” is on" in owner.open(PLANS).follow("Traditional").text
    assert "Has no effect while “No physical contact” is on" in owner.open(TERMS).text

    edit_plan(owner, "on-screen", withdrawn="on")
    assert "on-screen" not in offered()
    assert "on-screen No: it is withdrawn" in owner.open(PLANS).text

    owner.open(TERMS).submit(no_contact=False)
    assert "traditional" in offered()


def test_the_switch_needs_a_plan_without_contact(api, owner):
    PunishmentPlan.objects.filter(contact=False).update(withdrawn=True)
    assert "Add one without it first" in switch_contact_off(owner).text
    assert not api.get("/server").ok["no_contact"]


def test_an_old_copy_of_a_plan_that_has_been_made_harmless_does_not_start(trio, owner):
    lobby = Party.gather(trio)
    edit_plan(owner, "traditional", contact=False, **CHORES)
    switch_contact_off(owner)
    assert lobby.do(0, "start").refusal == "plan_not_allowed"


def test_a_rematch_takes_the_plan_as_it_is_now_and_everyone_agrees_anew(trio, owner):
    old = finished(trio, plan="gentle")
    edit_plan(owner, "gentle", **CHORES)

    new = rematch_of(old)

    assert new.view()["terms"]["penalties"] == CHORES != old.view()["terms"]["penalties"]
    assert new.do(0, "start").json["params"] == {"seats": [0, 1, 2]}
    assert not Agreement.objects.filter(game=new.id).exists()
    for seat in range(3):
        new.do(seat, "agree", {"revision": 1}).ok
    new.start().play_until("finished")
    assert all(seat["agreed"] for seat in rematch_of(new).view()["seats"])


def test_a_plan_is_on_screen_only_if_it_has_no_contact(owner):
    assert "A plan on screen touches nobody." in edit_plan(owner, "traditional", on_screen="on").text
    edit_plan(owner, "gentle", on_screen="on")

    assert {plan.slug for plan in PunishmentPlan.objects.filter(on_screen=True)} == {"gentle", "on-screen"}
