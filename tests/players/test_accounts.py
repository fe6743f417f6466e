from uuid import UUID

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from players import accounts, tokens
from players.models import Player
from tests.support.api import PASSWORD, Api
from tests.support.tables import Party
from vatra_service import settings as shipped
from vatra_service.api.problems import Problem

NEW_PASSWORD = "another long password"


def sign_in(api, username, password=PASSWORD):
    return api.post("/tokens", {"username": username, "password": password})


def test_registering_gives_a_player_and_a_token(api, clock):
    clock.ms += 7

    answer = api.post("/players", {"username": "Ana", "password": PASSWORD})

    player = answer.ok["player"]
    assert answer.status == 201
    assert player == {
        "id": str(UUID(player["id"])),
        "username": "Ana",
        "display_name": "Ana",
        "guest": False,
        "automated": False,
        "joined_at": "2027-01-15T08:00:00.007Z",
        "member": False,
        "private": False,
    }
    assert Api(**answer.ok).get("/me").ok == player
    assert PASSWORD not in Player.objects.get().password


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ("username", ["ab", "x" * 30, "A_9-z"], ["", "a", "x" * 31, "a b", "a\nb", "žana", "a/b", None, []]),
        ("password", ["x" * 8, "ž" * 128, " spaces "], ["", "x" * 7, "x" * 129, "with a \0 in it", None, True]),
        ("display_name", ["A", "火" * 40, "<b>Ана</b>"], ["", " ", "\u200b", "x" * 41, None, {}]),
    ],
)
def test_each_field_of_an_account_has_bounds(api, field, good, bad):
    for value in bad:
        assert api.post("/players", {"username": "ana", "password": PASSWORD, field: value}).invalid_fields == [field]
    assert not Player.objects.exists()

    for number, value in enumerate(good):
        body = {"username": f"ana{number}", "password": PASSWORD, "display_name": "Ana", field: value}
        api.post("/players", body).ok
        assert sign_in(api, body["username"], body["password"]).ok["player"]["display_name"] == body["display_name"]


def test_usernames_are_unique_and_found_in_any_case(api):
    ana = api.register("Ana")

    assert api.post("/players", {"username": "aNA", "password": PASSWORD}).refusal == "username_taken"
    assert api.get("/players/ANA").ok == sign_in(api, "ana").ok["player"] == ana.player
    assert api.get("/players/an_").refusal == "not_found"


def test_only_the_right_password_signs_in(api):
    api.register("ana")
    guest = api.guest()

    assert sign_in(api, "ana").status == 201
    assert sign_in(api, "ana", PASSWORD.upper()).refusal == "bad_credentials"
    assert sign_in(api, "nobody").refusal == "bad_credentials"
    assert sign_in(api, guest.player["username"]).refusal == "bad_credentials"


def test_guests_get_usernames_of_their_own(api):
    first, second = api.guest("Ana").player, api.guest("Ana").player

    assert (first["guest"], first["display_name"]) == (True, "Ana")
    assert first["username"] != second["username"]
    assert api.get(f"/players/{first['username']}").ok == first
    assert api.post("/guests").invalid_fields == ["display_name"]


def test_a_guest_becomes_a_full_player_and_keeps_their_games(api):
    guest = api.guest()
    party = Party.gather([guest])

    player = guest.patch("/me", {"username": "ana", "password": PASSWORD}).ok

    assert player == guest.player | {"username": "ana", "guest": False}
    games = Api(**sign_in(api, "ana").ok).everything("/games?mine=true")
    assert [(game["id"], game["seats"][0]["username"]) for game in games] == [(party.id, "ana")]


def test_a_refused_upgrade_changes_nothing(api):
    api.register("ana")
    guest = api.guest()

    taken = guest.patch("/me", {"username": "ANA", "password": PASSWORD, "display_name": "New"})

    assert taken.refusal == "username_taken"
    assert guest.patch("/me", {"username": "ben"}).invalid_fields == ["password"]
    assert guest.patch("/me", {"password": PASSWORD}).invalid_fields == ["username"]
    assert guest.get("/me").ok == guest.player


def test_a_guest_may_send_back_the_username_that_they_have(api):
    guest = api.guest()

    player = guest.patch("/me", {"username": guest.player["username"], "display_name": "Ana"}).ok

    assert player == guest.player | {"display_name": "Ana"}


def test_a_full_player_changes_their_display_name_but_not_their_username(api):
    ana = api.register("ana")
    party = Party.gather([ana])

    assert ana.patch("/me").ok == ana.player
    assert ana.patch("/me", {"username": "ben"}).invalid_fields == ["username"]
    assert ana.patch("/me", {"display_name": "Ана"}).ok == ana.player | {"display_name": "Ана"}
    assert party.view()["seats"][0]["display_name"] == "Ана"


def test_a_new_password_ends_the_players_other_tokens(api):
    here, ben = api.register("ana"), api.register("ben")
    elsewhere = Api(**sign_in(api, "ana").ok)

    here.patch("/me", {"password": NEW_PASSWORD, "current_password": PASSWORD}).ok

    assert [each.get("/me").status for each in (here, elsewhere, ben)] == [200, 401, 200]
    assert [sign_in(api, "ana", password).status for password in (PASSWORD, NEW_PASSWORD)] == [401, 201]


@pytest.mark.parametrize("proof", [{}, {"current_password": "not the password"}])
def test_a_new_password_needs_the_present_one(api, proof):
    ana = api.register("ana")

    answer = ana.patch("/me", {"password": NEW_PASSWORD, "display_name": "New"} | proof)

    assert answer.invalid_fields == ["current_password"]
    assert sign_in(api, "ana").ok["player"] == ana.player


def test_a_password_change_that_another_has_overtaken_is_refused(api):
    here = api.register("ana")
    slow_digest = tokens.digest_of(sign_in(api, "ana").ok["token"])
    as_first_read = Player.objects.get()
    here.patch("/me", {"password": NEW_PASSWORD, "current_password": PASSWORD}).ok

    with pytest.raises(Problem, match="just been changed"):
        accounts.update(as_first_read, slow_digest, password="a third password", current_password=PASSWORD)

    assert here.get("/me").status == 200
    assert sign_in(api, "ana", NEW_PASSWORD).status == 201


def test_a_password_is_hashed_with_argon2_and_an_older_hash_is_upgraded_at_sign_in(api, settings):
    settings.PASSWORD_HASHERS = shipped.PASSWORD_HASHERS
    api.register("ana")
    assert Player.objects.get().password.startswith("argon2$argon2id$v=19$m=19456,t=3,p=1$")
    Player.objects.update(password=PBKDF2PasswordHasher().encode(PASSWORD, "salt", iterations=1))

    sign_in(api, "ana").ok

    assert Player.objects.get().password.startswith("argon2$")


def test_upgrading_a_hash_cannot_bring_back_a_password_that_was_changed_meanwhile(api, settings):
    settings.PASSWORD_HASHERS = shipped.PASSWORD_HASHERS
    api.register("ana")
    Player.objects.update(password=PBKDF2PasswordHasher().encode(PASSWORD, "salt", iterations=1))
    read_before = Player.objects.get()
    Player.objects.update(password="changed")

    read_before.check_password(PASSWORD)

    assert Player.objects.get().password == "changed"
