import pytest
from django.test import Client, RequestFactory

from players import rates
from players.models import Player
from players.rates import WRONG_CODES_BY_ADDRESS, WRONG_CODES_BY_PLAYER
from tests.support.api import PASSWORD, Api
from tests.support.routes import NO_SUCH_ID
from tests.support.tables import Party
from vatra_service.common import clock as server_clock
from vatra_service.common.rates import Rate, RateExceeded, client_address, windows

HERE = "127.0.0.1"
WRONG_CODE = "ZZZZZZZZ"


def use_up(rate, who, but=0):
    for _ in range(rate.most - but):
        rate.take(who)


def assert_throttled(answer, rate):
    assert answer.refusal == "throttled"
    assert answer.json["detail"] == rate.refusal % answer.json["params"]
    assert answer.headers["Retry-After"] == str(rate.seconds)


def sign_in(api, username="ana", password=PASSWORD, address=None):
    return api.post("/tokens", {"username": username, "password": password}, headers={"X-Forwarded-For": address})


def admin_login(password):
    return Client().post("/admin/login/", {"username": "ana", "password": password}, headers={"Host": "localhost"})


@pytest.fixture
def ana(api):
    return api.register("ana")


def test_calls_without_a_token_count_by_address_until_the_window_ends(api, ana, clock):
    clock.advance(rates.CALLS_BY_ADDRESS.seconds * 1000)
    use_up(rates.CALLS_BY_ADDRESS, HERE, but=1)

    api.get("/games").ok
    assert_throttled(api.get("/games"), rates.CALLS_BY_ADDRESS)
    ana.get("/games").ok

    clock.advance(rates.CALLS_BY_ADDRESS.seconds * 1000 - 1)
    assert api.get("/games").headers["Retry-After"] == "1"
    clock.advance(1)
    api.get("/games").ok


@pytest.mark.parametrize("hours", [-1, 1])
def test_setting_the_machines_clock_does_not_move_a_window(api, clock, hours):
    use_up(rates.CALLS_BY_ADDRESS, HERE)

    with server_clock.using(lambda: clock.ms + hours * 3_600_000):
        assert_throttled(api.get("/games"), rates.CALLS_BY_ADDRESS)


def test_a_count_belongs_to_the_rates_name_and_not_to_its_message():
    rate = rates.WRONG_PASSWORDS
    use_up(rate, HERE)

    rate._replace(name="another").take(HERE)
    with pytest.raises(RateExceeded):
        rate._replace(refusal="Reworded.").take(HERE)


def test_no_two_rates_have_the_same_name():
    names = [rate.name for rate in vars(rates).values() if isinstance(rate, Rate)]

    assert len(set(names)) == len(names) > 10


def test_signed_in_calls_count_by_player_whatever_the_token(api, trio):
    ana, ben, _ = trio
    use_up(rates.CALLS_BY_PLAYER, ana.player["id"], but=1)

    ana.get("/me").ok
    ana.token = sign_in(api).ok["token"]
    assert_throttled(ana.get("/me"), rates.CALLS_BY_PLAYER)
    ben.get("/me").ok


def test_a_first_slam_is_never_throttled_but_a_second_slam_is(trio):
    party = Party.gather(trio).start()
    fire = party.play_until("reacting")["hand"]["fire"]
    seat = (fire["seat"] + 1) % 3
    windows.clear()
    use_up(rates.CALLS_BY_PLAYER, trio[seat].player["id"])

    assert_throttled(party.do(seat, "slam", {"fire_id": "a guess"}), rates.CALLS_BY_PLAYER)
    party.do(seat, "slam", {"fire_id": fire["id"]}).ok
    assert_throttled(party.do(seat, "slam", {"fire_id": fire["id"]}), rates.CALLS_BY_PLAYER)


def test_accounts_and_guests_share_one_rate(api):
    use_up(rates.NEW_PLAYERS, HERE, but=2)
    api.guest()
    api.register("ana")

    assert_throttled(api.post("/guests", {"display_name": "Ben"}), rates.NEW_PLAYERS)
    assert_throttled(api.post("/players", {"username": "ben", "password": PASSWORD}), rates.NEW_PLAYERS)
    assert Player.objects.count() == 2


def test_only_failed_sign_ins_count_by_address(api, ana):
    use_up(rates.FAILED_SIGN_INS, HERE, but=1)

    for _ in range(3):
        sign_in(api).ok
        api.post("/tokens", {"code": ana.post("/me/sign-in-codes").ok["code"]}).ok
    assert sign_in(api, password="wrong").refusal == "bad_credentials"

    assert_throttled(sign_in(api), rates.FAILED_SIGN_INS)


def test_a_guest_tries_no_more_usernames_than_a_newcomer_could(api, ana):
    first, second = api.guest(), api.guest()
    windows.clear()
    use_up(rates.NEW_PLAYERS, HERE, but=2)
    first.patch("/me", {"username": "free", "password": PASSWORD}).ok

    assert second.patch("/me", {"username": "ana", "password": PASSWORD}).refusal == "username_taken"
    assert_throttled(second.patch("/me", {"username": "ana", "password": PASSWORD}), rates.NEW_PLAYERS)


def test_wrong_passwords_shut_one_address_out_of_one_account(api, trio, settings):
    settings.PROXIES = 1
    for _ in range(rates.WRONG_PASSWORDS.most - 1):
        assert sign_in(api, password="wrong").refusal == "bad_credentials"
    sign_in(api).ok
    assert sign_in(api, " ANA ", "wrong").refusal == "bad_credentials"

    assert_throttled(sign_in(api), rates.WRONG_PASSWORDS)
    sign_in(api, "ben").ok
    sign_in(api, address="192.0.2.1").ok


@pytest.mark.parametrize("spelling", ["\N{LATIN SMALL LETTER LONG S}imo", "s\N{LATIN SMALL LETTER DOTLESS I}mo"])
def test_no_other_spelling_of_a_username_gets_fresh_guesses(api, spelling):
    api.register("simo")
    use_up(rates.WRONG_PASSWORDS_FROM_ANYWHERE, "simo")

    assert sign_in(api, spelling).status >= 400


def test_wrong_passwords_from_many_addresses_add_up_and_one_address_cannot_lock_a_player_out(api, ana, settings):
    settings.PROXIES = 1
    for _ in range(rates.WRONG_PASSWORDS_FROM_ANYWHERE.most + 1):
        sign_in(api, password="wrong")
    for number in range(rates.WRONG_PASSWORDS_FROM_ANYWHERE.most - rates.WRONG_PASSWORDS.most):
        assert sign_in(api, password="wrong", address=f"192.0.2.{number}").refusal == "bad_credentials"

    assert_throttled(sign_in(api, address="192.0.2.200"), rates.WRONG_PASSWORDS_FROM_ANYWHERE)


def test_a_stolen_token_gets_few_guesses_at_the_password(ana):
    for _ in range(rates.PASSWORD_CHECKS.most):
        assert ana.post("/me/erase", {"password": "wrong"}).invalid_fields == ["password"]

    change = {"password": "another password", "current_password": PASSWORD}
    assert_throttled(ana.patch("/me", change), rates.PASSWORD_CHECKS)


def test_the_admins_login_shares_the_count_and_an_empty_password_gives_nothing_back(api, ana):
    Player.objects.update(is_staff=True)
    assert admin_login(PASSWORD).status_code == 302
    assert sign_in(api, password="wrong").refusal == "bad_credentials"
    for _ in range(rates.WRONG_PASSWORDS.most - 1):
        assert [admin_login(password).status_code for password in ("", "wrong")] == [200, 200]

    admin_login("")
    refused = admin_login(PASSWORD)

    assert (refused.status_code, refused["Retry-After"]) == (429, str(rates.WRONG_PASSWORDS.seconds))
    assert b"Too many wrong passwords." in refused.content
    assert "sessionid" not in refused.cookies


def test_the_admins_login_needs_its_csrf_token(ana):
    Player.objects.update(is_staff=True)
    browser = Client(enforce_csrf_checks=True, headers={"Host": "localhost"})
    form = {"username": "ana", "password": PASSWORD}
    token = browser.get("/admin/login/").cookies["csrftoken"].value

    assert browser.post("/admin/login/", form).status_code == 403
    assert browser.post("/admin/login/", form | {"csrfmiddlewaretoken": token}).status_code == 302


@pytest.mark.parametrize("route", ["/invitations/{code}", "/games/{id}?code={code}", "/games/{id}/events?code={code}"])
@pytest.mark.parametrize("signed_in", [True, False])
def test_past_the_limit_of_wrong_codes_a_right_one_is_refused_alike(api, trio, route, signed_in):
    game = trio[0].post("/games").ok
    guesser, rate = (trio[1], WRONG_CODES_BY_PLAYER) if signed_in else (api, WRONG_CODES_BY_ADDRESS)
    use_up(rate, trio[1].player["id"] if signed_in else HERE, but=1)
    right, wrong = (route.format(id=game["id"], code=code) for code in (game["code"], WRONG_CODE))

    assert [guesser.get(path).status for path in (right, right, wrong)] == [200, 200, 404]

    assert_throttled(guesser.get(wrong), rate)
    assert_throttled(guesser.get(right), rate)
    trio[2].get(right).ok


def test_joining_counts_wrong_codes(ana):
    for _ in range(WRONG_CODES_BY_PLAYER.most):
        assert ana.post("/games/join", {"code": WRONG_CODE}).refusal == "not_found"

    assert_throttled(ana.post("/games/join", {"code": WRONG_CODE}), WRONG_CODES_BY_PLAYER)


@pytest.mark.parametrize(
    ("proxies", "forwarded_for", "address"),
    [
        (0, "192.0.2.1", HERE),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (2, "192.0.2.1", HERE),
        (1, "", HERE),
        (1, "nonsense", HERE),
        (1, "2001:db8::1:2", "2001:db8::/64"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_only_trusted_proxies_say_whose_address_it_is(settings, proxies, forwarded_for, address):
    settings.PROXIES = proxies

    assert client_address(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded_for})) == address


def test_refused_tokens_are_throttled_by_address_and_good_ones_are_not(api, monkeypatch):
    guest, stranger = api.guest(), Api(token="revoked")
    monkeypatch.setattr(rates, "BAD_TOKENS", rates.BAD_TOKENS._replace(most=2))

    answers = [stranger.post(f"/games/{NO_SUCH_ID}/slam") for _ in range(3)]

    assert [answer.refusal for answer in answers] == ["not_authenticated", "not_authenticated", "throttled"]
    assert (answers[-1].json["params"], guest.get("/me").status) == ({"seconds": 60}, 200)


def calls_counted(request):
    windows.clear()
    request().ok
    return sum(window.count for window in windows.values())


def test_a_rename_is_charged_for_each_game_that_it_is_announced_in(api):
    guest = api.guest()
    for _ in range(3):
        guest.post("/games").ok

    assert calls_counted(lambda: guest.patch("/me", {"display_name": "Renamed"})) == 1 + 3


def test_a_page_of_hands_is_charged_for_its_passes(trio, monkeypatch):
    monkeypatch.setattr("games.api.following.PASSES_TO_A_CALL", 2)
    party = Party.gather(trio).deal("QS QH QD QC / AS AH AD AC / KS KH KD KC")
    for turn in range(6):
        party.do(turn % 3, "pass", {"card": "QS"}).ok
    party.play_until("naming")

    assert calls_counted(lambda: trio[0].get(f"{party.path}/hands")) == 1 + 3
