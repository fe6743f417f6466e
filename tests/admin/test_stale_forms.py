"""A form that was opened before someone else's change does not undo it."""

import pytest
from django.contrib.auth.models import Group

from games.models import PunishmentPlan, TermsPolicy
from players.models import AccessPolicy, Player

REFUSED = "This was changed after you opened it"


def page_of(operator, username):
    return operator.open(f"/admin/players/player/{Player.objects.get(username=username).pk}/change/")


def test_a_rename_stays(api, moderator):
    ana = api.register("ana")
    opened = page_of(moderator, "ana")
    ana.patch("/me", {"display_name": "Lark"}).ok

    again = opened.submit(username="ana2")

    assert REFUSED in again.text
    again.submit(username="ana2")
    assert (ana.get("/me").ok["username"], ana.get("/me").ok["display_name"]) == ("ana2", "Lark")


def test_a_double_click_on_save_is_not_refused(api, moderator):
    ana = api.register("ana")
    opened = page_of(moderator, "ana")
    opened.submit(username="ana2")

    assert REFUSED not in opened.submit(username="ana2").text
    assert ana.get("/me").ok["username"] == "ana2"


@pytest.mark.parametrize("demotion", [{"is_staff": False}, {"groups": False}])
def test_a_demoted_moderator_stays_demoted(owner, moderator, demotion):
    opened = page_of(owner, "moderator")
    page_of(owner, "moderator").submit(**demotion)
    assert REFUSED in opened.submit(display_name="Mod").text
    assert not Player.objects.filter(username="moderator", is_staff=True, groups__isnull=False).exists()


def test_policies_plans_and_groups_are_guarded_too(owner):
    plan, group = PunishmentPlan.objects.get(slug="fitness"), Group.objects.get()
    edits = {
        "/admin/players/accesspolicy/": {"members_only": "on"},
        "/admin/games/termspolicy/": {"no_contact": "on"},
        f"/admin/games/punishmentplan/{plan.pk}/change/": {"spades_hr": "Skoči"},
        f"/admin/auth/group/{group.pk}/change/": {"permissions": False},
    }
    for path, edit in edits.items():
        opened = owner.open(path)
        assert REFUSED not in owner.open(path).submit(**edit).text
        assert REFUSED in opened.submit().text
    assert AccessPolicy.current().members_only
    assert TermsPolicy.current().no_contact
    assert not group.permissions.exists()


def test_a_form_that_comes_back_with_an_error_is_still_guarded(api, moderator):
    ana = api.register("ana")
    with_an_error = page_of(moderator, "ana").submit(username="!")
    ana.patch("/me", {"display_name": "Lark"}).ok
    assert REFUSED in with_an_error.submit(username="ana2").text
