"""Many phones behind one router get in, and guessing stays limited."""

import pytest
from django.test import Client

from games.live import stream_slots
from players import rates
from tests.limits.test_rates import HERE, WRONG_CODE, assert_throttled, sign_in, use_up
from tests.support.api import PASSWORD
from tests.support.tables import Party
from tests.support.tournaments import Night


@pytest.fixture
def ana(api):
    return api.register("ana")


def new_guest(api, code):
    return api.post("/guests", {"display_name": "Wren", "code": code})


def test_reads_without_a_token_use_up_nothing_that_coming_in_needs(api, ana):
    night, game = Night(ana), ana.post("/games").ok
    use_up(rates.CALLS_BY_ADDRESS, HERE)
    for path in ("/server", f"/invitations/{game['code']}", f"{night.path}?code={night.code}"):
        api.get(path).ok

    use_up(rates.INVITATION_CALLS, HERE, but=3)
    assert_throttled(api.get("/server"), rates.INVITATION_CALLS)
    sign_in(api).ok
    api.guest()
    api.register("ben", password=PASSWORD)


@pytest.mark.parametrize("kind", ["table", "tournament"])
def test_a_guest_with_a_code_counts_against_that_code(api, ana, kind):
    made = ana.post("/games").ok if kind == "table" else Night(ana).view()
    rate = rates.GUESTS_OF_A_TABLE if kind == "table" else rates.GUESTS_OF_A_TOURNAMENT
    use_up(rates.NEW_PLAYERS, HERE, but=1)  # and ana was one
    use_up(rate, made["id"], but=2)

    new_guest(api, made["code"].lower()).ok
    new_guest(api, made["join_url"]).ok

    assert_throttled(new_guest(api, made["code"]), rate)


def test_a_code_without_a_free_place_counts_against_the_address(api, trio):
    full, started = Party.gather(trio, max_players=3), Party.gather(trio).start()
    ended = Night(trio[0]).do("finish").ok
    use_up(rates.NEW_PLAYERS, HERE, but=len(trio))

    for code in (full.view()["code"], started.view()["code"], ended["code"]):
        assert_throttled(new_guest(api, code), rates.NEW_PLAYERS)


def test_a_new_guests_code_is_a_guess_like_any_other(api, ana):
    code = ana.post("/games").ok["code"]
    use_up(rates.WRONG_CODES_BY_ADDRESS, HERE, but=1)

    assert new_guest(api, WRONG_CODE).refusal == "not_found"
    assert_throttled(new_guest(api, code), rates.WRONG_CODES_BY_ADDRESS)


def test_invited_guests_bring_an_address_neither_endless_guests_nor_more_guesses(api, ana):
    code = ana.post("/games").ok["code"]
    assert rates.WRONG_CODES_BY_PLAYERS_OF_AN_ADDRESS.most == rates.NEW_PLAYERS.most * rates.WRONG_CODES_BY_PLAYER.most
    use_up(rates.WRONG_CODES_BY_PLAYERS_OF_AN_ADDRESS, HERE)
    use_up(rates.INVITED_GUESTS, HERE)

    assert_throttled(ana.post("/games/join", {"code": WRONG_CODE}), rates.WRONG_CODES_BY_PLAYERS_OF_AN_ADDRESS)
    assert_throttled(new_guest(api, code), rates.INVITED_GUESTS)


def test_a_halls_streams_of_a_tournament_have_a_limit_of_their_own(api, ana):
    night = Night(ana)
    for _ in range(stream_slots.MOST_FOR_AN_ADDRESS):
        stream_slots.acquire(HERE, stream_slots.MOST_FOR_AN_ADDRESS)
    for _ in range(stream_slots.MOST_FOR_A_HALL - 1):
        stream_slots.acquire(f"tournaments {HERE}", stream_slots.MOST_FOR_A_HALL)
    phone = Client(headers={"Host": "localhost"})

    assert [phone.get(f"/api/v1{night.path}/stream?code={night.code}").status_code for _ in range(2)] == [200, 429]
