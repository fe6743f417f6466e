import pytest
from django.contrib.admin.models import LogEntry

from games.models import Game
from players.models import AccessPolicy, Player
from tests.support.api import PASSWORD, Api
from tests.support.tables import Party

PLAYERS = "/admin/players/player/"


def page_of(operator, person):
    return operator.open(f"{PLAYERS}{person.player['id']}/change/")


def sign_in(api, username, password=PASSWORD):
    return api.post("/tokens", {"username": username, "password": password})


def test_a_player_is_found_by_either_name_or_id(api, moderator):
    ana = api.register("ana_k", display_name="Quick Hands")
    for term in ("ANA_", "quick h", ana.player["id"]):
        found = moderator.open(f"{PLAYERS}?q={term}")
        assert [row.split()[0] for row in found.rows] == ["ana_k"]
    links = {link["href"] for link in found.follow("ana_k").html.select("a[href]")}
    assert {f"/admin/games/{rows}/?player={ana.player['id']}" for rows in ("game", "punishment")} <= links


def test_a_password_hash_can_be_neither_seen_nor_probed(api, owner):
    ana = api.register("ana")
    assert Player.objects.get(username="ana").password[-20:] not in str(page_of(owner, ana).html)
    assert owner.open(f"{PLAYERS}?password__startswith=a").status == 400


def test_staff_add_an_account_while_registration_is_closed(api, moderator):
    AccessPolicy.objects.update_or_create(defaults={"registration": False})
    fields = {"display_name": "Ana", "new_password": PASSWORD, "again": PASSWORD}
    moderator.open(f"{PLAYERS}add/").submit(username="ana", **fields)
    assert sign_in(api, "ana").ok["player"]["display_name"] == "Ana"
    assert "That username is taken." in moderator.open(f"{PLAYERS}add/").submit(username="ANA", **fields).text


def test_a_reset_password_ends_the_old_one_and_all_tokens(api, moderator):
    ana = api.register("ana")
    form = page_of(moderator, ana).follow("Reset password")
    assert "differ" in form.submit(new_password="another one", again="another two").text
    assert ana.get("/me").status == 200
    form.submit(new_password="another one", again="another one")
    assert (ana.get("/me").status, sign_in(api, "ana").status) == (401, 401)
    assert sign_in(api, "ana", "another one").ok


def test_revoking_tokens_keeps_the_password(api, moderator):
    ana = api.register("ana")
    page_of(moderator, ana).follow("Revoke tokens").submit()
    assert ana.get("/me").status == 401
    assert sign_in(api, "ana").ok


def test_a_renamed_player_signs_in_by_the_new_name(api, moderator):
    page_of(moderator, api.register("ana")).submit(username="anna")
    assert sign_in(api, "anna").ok
    assert api.get("/players/ana").status == 404


def test_a_suspended_player_leaves_their_games_until_restored(trio, moderator):
    party = Party.gather(trio)
    page = page_of(moderator, trio[1]).follow("Suspend").submit()
    assert trio[1].get("/me").refusal == "account_suspended"
    assert [seat["username"] for seat in party.view()["seats"]] == ["ana", "cleo"]
    assert len(moderator.open(f"{PLAYERS}?standing=suspended").rows) == 1
    history = page.follow("Restore").submit().follow("History").text
    assert trio[1].get("/me").ok
    assert "Suspended the account." in history
    assert "Restored the account." in history


def test_erasing_needs_a_confirmation(api, moderator):
    ana = api.register("ana")
    form = page_of(moderator, ana).follow("Erase")
    form.submit()
    assert ana.get("/me").ok
    assert not form.submit(certain="on").html.select(".account-tasks, input[name=username]")
    assert (ana.get("/me").status, api.get("/players/ana").status) == (401, 404)


def test_staff_cannot_reset_the_password_of_an_opponent(api, trio, moderator):
    session = sign_in(api, "moderator").ok
    form = page_of(moderator, trio[0]).follow("Reset password")
    party = Party.gather([*trio[:2], Api(token=session["token"], player=session["player"])]).start()

    assert "You share an unfinished game" in form.submit(new_password="another one", again="another one").text
    assert sign_in(api, "ana").ok

    moderator.open("/admin/games/game/").act("abort", party.id).submit()
    form.submit(new_password="another one", again="another one")
    assert sign_in(api, "ana", "another one").ok


def test_a_change_of_one_s_own_password_is_limited_ends_tokens_and_is_logged(api, moderator):
    signed_in = Api(token=sign_in(api, "moderator").ok["token"])
    form = moderator.open("/admin/").follow("Change password")

    def change(old, new):
        return form.submit(old_password=old, new_password1=new, new_password2=new)

    assert "at most 128" in change(PASSWORD, "x" * 129).text
    assert "entered incorrectly" in change("not the one", "another one").text
    assert signed_in.get("/me").ok
    assert "Your password was changed." in change(PASSWORD, "another one").text
    assert signed_in.get("/me").status == 401
    assert sign_in(api, "moderator", "another one").ok
    assert LogEntry.objects.get().change_message == "Changed their own password."


@pytest.mark.parametrize(("task", "answers"), [("Suspend", {}), ("Erase", {"certain": "on"})])
def test_an_unreadable_game_does_not_keep_a_player_in_the_others(trio, moderator, task, answers):
    unreadable, party = Party.gather(trio), Party.gather(trio)
    Game.objects.filter(pk=unreadable.id).update(state="{")

    page_of(moderator, trio[1]).submit(display_name="Benny")
    page_of(moderator, trio[1]).follow(task).submit(**answers)

    assert [seat["username"] for seat in party.view()["seats"]] == ["ana", "cleo"]
