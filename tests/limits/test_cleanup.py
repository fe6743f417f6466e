from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session

from games.models import Receipt
from games.models.game import KEY_LIFETIME
from games.services.cleanup import UNUSED_GUEST_LIFETIME, clean_up
from players.models import Player, Token
from players.tokens import UNUSED_LIFETIME
from vatra_service.common.clock import now

MOMENT = timedelta(milliseconds=1)


@pytest.fixture
def clean_up_after(clock):
    def wait_and_clean(time):
        clock.ms += time // MOMENT
        clean_up()

    return wait_and_clean


def test_keys_go_when_they_expire_however_many_there_are(api, clean_up_after):
    ana = api.register("ana")
    game = ana.post("/games", key="first").ok
    more = {"player_id": ana.player["id"], "subject": game["id"], "created_at": now()}
    Receipt.objects.bulk_create(Receipt(key=str(number), **more) for number in range(450))

    clean_up_after(KEY_LIFETIME)
    assert Receipt.objects.count() == 451
    ana.post("/games", key="fresh").ok
    clean_up_after(MOMENT)
    assert [receipt.key for receipt in Receipt.objects.all()] == ["fresh"]


def test_an_unused_token_goes_and_its_account_stays(api, clean_up_after):
    ana, _ = api.register("ana"), api.register("ben")

    clean_up_after(UNUSED_LIFETIME)
    assert Token.objects.count() == 2
    ana.get("/me").ok
    clean_up_after(MOMENT)
    assert [token.player.username for token in Token.objects.all()] == ["ana"]
    assert Player.objects.count() == 2


def test_only_guests_who_never_played_and_stay_away_go(api, clean_up_after):
    _, returning, seated = api.guest("Unused"), api.guest("Returning"), api.guest("Seated")
    seated.post("/games").ok

    clean_up_after(UNUSED_GUEST_LIFETIME)
    assert Player.objects.count() == 3
    returning.get("/me").ok
    clean_up_after(MOMENT)
    assert {player.display_name for player in Player.objects.all()} == {"Returning", "Seated"}


def test_a_guest_who_left_a_lobby_leaves_its_history_readable(api, clean_up_after):
    ana, guest = api.register("ana"), api.guest()
    game = ana.post("/games").ok
    guest.post("/games/join", {"code": game["code"]}, key="joining").ok
    guest.post(f"/games/{game['id']}/leave").ok
    before = ana.get(f"/games/{game['id']}/events").ok["events"]

    clean_up_after(UNUSED_GUEST_LIFETIME + MOMENT)

    assert ana.get(f"/games/{game['id']}/events").ok["events"][: len(before)] == before


def test_admin_sessions_go_when_they_expire(db, clean_up_after):
    Session.objects.create(session_key="ending", expire_date=now())
    Session.objects.create(session_key="lasting", expire_date=now() + MOMENT)

    clean_up_after(MOMENT)

    assert [session.pk for session in Session.objects.all()] == ["lasting"]
