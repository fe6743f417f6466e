import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.admin.players import PlayersWithGames
from games.apps import MODERATORS_MAY, make_moderators
from players.models import Player
from tests.support.admin import Operator
from tests.support.api import PASSWORD

LOG = "/admin/admin/logentry/"


def page_of(username):
    return f"/admin/players/player/{Player.objects.get(username=username).pk}/"


def post(operator, path, **data):
    return operator.client.post(path, data | {"csrfmiddlewaretoken": operator.client.cookies["csrftoken"].value})


def test_one_command_makes_the_first_admin(api, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", username="first", interactive=False, verbosity=0)
    assert Operator("first").open(LOG).html.select("#changelist")


def test_migrating_makes_a_missing_group_and_leaves_an_edited_one(db):
    Group.objects.all().delete()
    make_moderators("default")
    permissions = Group.objects.get(name="Moderators").permissions
    assert {each.codename for each in permissions.all()} == set().union(*MODERATORS_MAY.values())
    permissions.clear()
    make_moderators("default")
    assert not permissions.exists()


def test_an_owner_makes_a_moderator_and_it_is_logged(api, owner):
    api.register("ana")
    owner.open(page_of("ana")).submit(is_staff="on", groups=Group.objects.get().pk)
    ana = Operator("ana")
    assert len(ana.open("/admin/players/player/").rows) == 2
    for closed in (LOG, "/admin/auth/group/", "/admin/games/termspolicy/", "/admin/players/accesspolicy/"):
        assert ana.open(closed).status == 403
    assert owner.open(LOG).rows[0].endswith("owner ana Changed Staff and Groups.")


def test_a_moderator_cannot_make_staff(api, moderator):
    api.register("ana")
    powers = {"is_staff": "on", "is_superuser": "on", "groups": Group.objects.get().pk, "display_name": "Saved"}
    post(moderator, f"{page_of('ana')}change/", username="ana", **powers)
    post(moderator, "/admin/players/player/add/", username="ben", new_password=PASSWORD, again=PASSWORD, **powers)
    saved = Player.objects.filter(display_name="Saved").values_list("is_staff", "is_superuser", "groups")
    assert list(saved) == [(False, False, None)] * 2


def test_a_moderator_cannot_touch_a_staff_account(owner, moderator):
    fields = {"username": "mine", "display_name": "Mine", "new_password": PASSWORD, "again": PASSWORD, "certain": "on"}
    for staff in ("owner", "moderator"):
        for route in ("change", "delete", *(f"tasks/{slug}" for slug in PlayersWithGames.tasks)):
            assert post(moderator, f"{page_of(staff)}{route}/", **fields).status_code == 403


def test_an_owner_cannot_lock_themselves_out(owner):
    for route in ("tasks/suspend", "tasks/erase", "change"):
        post(owner, f"{page_of('owner')}{route}/", certain="on", username="owner", display_name="Owner")
    page = owner.open(page_of("owner")).follow("Reset password").submit(new_password="another one", again="another one")
    assert "Reset the password." in page.text
    assert Player.objects.filter(is_staff=True, is_superuser=True, suspended_at=None, username="owner").exists()


def test_the_log_is_read_only(owner):
    owner.open(page_of("owner")).submit(display_name="Owner")
    entry = Player.objects.get().logentry_set.get().pk
    assert owner.open(f"{LOG}{entry}/change/").status == 200
    assert {post(owner, f"{LOG}{route}/").status_code for route in ("add", f"{entry}/change", f"{entry}/delete")} == {
        403
    }


@pytest.mark.parametrize("path", [LOG, "/admin/players/player/"])
def test_a_list_makes_as_many_queries_for_100_rows_as_for_5(owner, path):
    def queries_with(numbers):
        for number in numbers:
            player = Player.objects.create(username=f"p{number}", display_name="P")
            player.logentry_set.create(content_type=kind, object_id=player.pk, object_repr="Player", action_flag=2)
        with CaptureQueriesContext(connection) as queries:
            assert len(owner.open(path).rows) >= 5
        return len(queries)

    owner.open(page_of("owner")).submit(display_name="Owner")
    kind = Player.objects.get().logentry_set.get().content_type
    assert queries_with(range(5)) == queries_with(range(5, 100))


def test_odd_addresses_are_never_a_server_error(owner):
    odd = ("?q=%00", "?name=%00", "?standing=%00", f"?p={'9' * 30}", "?o=99.x", "%00/change/", f"{'9' * 30}/change/")
    for model in ("admin/logentry", "auth/group", "players/player", "games/punishmentplan", "games/termspolicy"):
        for rest in (*odd, "%00/change/?_to_field=slug"):
            assert owner.open(f"/admin/{model}/{rest}").status < 500
