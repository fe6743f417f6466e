import re
import unicodedata

import pytest
from django.contrib.auth.hashers import make_password

from games.services import account_effects
from players import accounts, rates
from players.models import Player, SignInCode
from tests.support.api import PASSWORD, Api


@pytest.fixture
def ana(api):
    return api.register("ana")


def new_code(person, **options):
    return person.post("/me/sign-in-codes", **options).ok["code"]


def use(api, code):
    return api.post("/tokens", {"code": code})


def test_a_guest_moves_to_another_device_with_a_code_that_works_once(api):
    guest = api.guest()
    made = guest.post("/me/sign-in-codes").ok
    assert re.fullmatch(r"([2-9B-DF-HJ-NP-TV-XZ]{4}-?){4}", made["code"])
    assert made["url"] == f"http://localhost/account#code={made['code']}"
    assert made["expires_at"] == "2027-01-15T08:10:00.000Z"
    assert made["code"].replace("-", "") not in str(SignInCode.objects.values())

    session = use(api, f" {made['code'].lower().replace('-', ' ')}").ok

    assert (session["player"], session["may_set_password"]) == (guest.player, False)
    assert Api(token=session["token"]).get("/me").ok == guest.get("/me").ok
    assert use(api, made["code"]).refusal == "bad_credentials"


@pytest.mark.parametrize(
    "end",
    [
        lambda ana, row, clock: clock.advance(600_000),
        lambda ana, row, clock: new_code(ana),
        lambda ana, row, clock: ana.patch("/me", {"password": "another one", "current_password": PASSWORD}).ok,
        lambda ana, row, clock: ana.delete("/tokens/current").ok,
        lambda ana, row, clock: accounts.sign_out_everywhere(row),
        lambda ana, row, clock: (account_effects.suspend(row), accounts.restore(row)),
        lambda ana, row, clock: account_effects.erase(row),
    ],
    ids=["time", "a newer code", "a new password", "its token's end", "revoking", "a suspension", "erasing"],
)
def test_a_code_is_ended_by(api, ana, clock, end):
    code = new_code(ana)
    end(ana, Player.objects.get(), clock)
    assert use(api, code).refusal == "bad_credentials"


def test_a_repeat_with_its_key_gives_the_same_code_and_revives_none(api, ana):
    code = new_code(ana, key="k")
    repeat = ana.post("/me/sign-in-codes", key="k")
    assert (repeat.ok["code"], repeat.headers["Idempotent-Replayed"]) == (code, "true")
    use(api, code).ok
    assert use(api, new_code(ana, key="k")).refusal == "bad_credentials"
    assert new_code(api.register("ben"), key="k") != code


def test_a_players_own_code_does_not_spare_them_the_old_password(api, ana):
    other_device = Api(token=use(api, new_code(ana)).ok["token"])
    assert other_device.patch("/me", {"password": "another one"}).invalid_fields == ["current_password"]


def test_guesses_count_as_sign_ins(api, ana):
    code = new_code(ana)
    for _ in range(rates.FAILED_SIGN_INS.most):
        assert use(api, "BBBB").status == 401
    assert use(api, code).status == 429


def test_a_code_outlives_the_revoking_of_another_device(api, ana):
    code = new_code(ana)
    Api(**api.post("/tokens", {"username": "ana", "password": PASSWORD}).ok).delete("/tokens/current").ok
    use(api, code).ok


def test_a_guests_first_password_keeps_their_other_devices(api):
    guest = api.guest()
    other_device = Api(**use(api, new_code(guest)).ok)
    guest.patch("/me", {"username": "lark", "password": PASSWORD}).ok
    assert other_device.get("/me").ok["username"] == "lark"


def test_a_code_comes_alone(api):
    assert api.post("/tokens", {"code": "BBBB", "username": "ana"}).invalid_fields == ["code"]
    assert api.post("/tokens", {}).invalid_fields == ["username", "password"]


@pytest.mark.parametrize("set_as", ["NFC", "NFD"])
@pytest.mark.parametrize("by_the_first_release", [False, True])
def test_a_password_works_however_a_keyboard_sends_its_accents(api, set_as, by_the_first_release):
    password = unicodedata.normalize(set_as, "žaba i čaplja")
    api.register("ana", password=password)
    if by_the_first_release:
        Player.objects.update(password=make_password(password))
    for form in ("NFC", "NFD"):
        api.post("/tokens", {"username": "ana", "password": unicodedata.normalize(form, password)}).ok
    assert api.post("/tokens", {"username": "ana", "password": "zaba i caplja"}).status == 401


def test_a_guests_registration_can_be_sent_again(api):
    guest, fields = api.guest(), {"username": "lark", "password": PASSWORD}
    assert guest.patch("/me", fields).ok == guest.patch("/me", fields).ok
    assert guest.patch("/me", fields | {"password": "another one"}).invalid_fields == ["current_password"]
