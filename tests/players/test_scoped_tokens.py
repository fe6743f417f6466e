import re

import pytest

from games.models import Finish
from players import scoped_tokens
from tests.support.api import PASSWORD, Api
from tests.support.tables import Party

RELAY = {"name": "Relay", "scope": "read"}


@pytest.fixture
def ana(api):
    return api.register("ana")


def test_a_token_is_shown_once_listed_and_revoked(ana, clock):
    clock.advance(1000)
    made = ana.post("/me/tokens", {"name": " Relay ", "scope": "READ"}).ok
    program = Api(token=made.pop("token"))

    listed, signed_in = ana.everything("/me/tokens")

    assert listed == made | {"name": "Relay", "scope": "read", "last_used_at": made["created_at"], "current": False}
    assert (signed_in["name"], signed_in["scope"], signed_in["current"]) == (None, None, True)
    assert program.get("/me").ok == ana.player
    ana.delete(f"/me/tokens/{made['id'].upper()}").ok
    assert program.get("/me").refusal == "not_authenticated"
    assert ana.delete(f"/me/tokens/{made['id']}").refusal == "not_found"


def test_a_repeated_request_gives_the_same_token_but_never_a_revoked_one(ana, clock):
    first = ana.post("/me/tokens", RELAY, key="k").ok
    again = ana.post("/me/tokens", RELAY, key="k")
    assert (again.ok, again.headers["Idempotent-Replayed"]) == (first, "true")
    assert ana.post("/me/tokens", RELAY | {"scope": "play"}, key="k").refusal == "idempotency_key_reused"

    ana.delete(f"/me/tokens/{first['id']}").ok
    second = ana.post("/me/tokens", RELAY, key="k").ok
    clock.advance(25 * 3_600_000)

    assert len({first["token"], second["token"], ana.post("/me/tokens", RELAY, key="k").ok["token"]}) == 3


def test_a_player_has_only_so_many(ana, monkeypatch):
    monkeypatch.setattr(scoped_tokens, "MOST_FOR_A_PLAYER", 2)
    ana.scoped("read"), ana.scoped("play")

    assert ana.post("/me/tokens", RELAY).refusal == "too_many_tokens"


def test_the_feeds_scope_needs_the_permission(ana):
    assert ana.post("/me/tokens", RELAY | {"scope": "feed"}).refusal == "not_allowed"


def test_a_new_password_ends_them(ana):
    program = ana.scoped("play")

    ana.patch("/me", {"password": "another password", "current_password": PASSWORD}).ok

    assert program.get("/games").refusal == "not_authenticated"


def test_a_guest_is_not_adopted_by_their_programs_token(api, ana):
    assert ana.post("/me/adopt", {"token": api.guest().scoped("play").token}).invalid_fields == ["token"]


def test_a_read_token_learns_whose_turn_it_is_and_nothing_of_the_cards(ana, api):
    people = [ana, api.guest(), api.guest()]
    reader = ana.scoped("read")

    def seen(hands, card):
        party = Party.gather(people, traveling_card=True).deal(hands)
        yours = [Party([reader], party.id).view()["you"]]
        party.do(0, "pass", {"card": card}).ok
        paths = (party.path, f"{party.path}/events", f"{party.path}/stream?after=0", "/games?mine=true", "/me/stream")
        cards = {card for path in paths for card in re.findall(r'"(\w+[SHDC])"', reader.get(path).content.decode())}
        party.do(1, "accept").ok
        return [*yours, Party([reader], party.id).view()["you"]], cards - {party.view()["code"]}, party

    with_a_set, cards, party = seen("AS AH AD AC 2C / KS KH QD QC / KD KC QS QH", "2C")

    assert "fire" in party.view()["you"]["actions"]
    assert "pass" in with_a_set[0]["actions"]
    assert cards == {"2C"}  # the traveling card, which everyone is shown
    assert seen("AS KH QD AC 2C / KS AH AD QC / KD KC QS QH", "AS")[0] == with_a_set


def test_a_read_token_is_no_sign_that_the_host_is_there(ana, api, clock):
    party, reader = Party.gather([ana, api.guest()]), ana.scoped("read")
    clock.advance(300_000)

    reader.get(party.path).ok

    assert party.view(1)["you"]["may_take_over"]


def test_a_programs_account_is_marked_and_its_games_count_as_games_with_bots(api, ana):
    program = api.register("program", automated=True)
    party = Party.gather([ana, api.register("ben"), program]).start()

    seats = party.play_until("finished")["seats"]

    assert [seat["automated"] for seat in seats] == [False, False, True]
    assert (api.get("/players/program").ok["automated"], ana.player["automated"]) == (True, False)
    assert (api.get("/players/ana/stats").ok["games"], api.get("/players/ana/stats?bots=false").ok["games"]) == (1, 0)
    assert api.everything("/leaderboard") == []
    assert program.patch("/me", {"automated": False}).invalid_fields == ["automated"]


def test_an_unrated_game_counts_but_moves_no_rating(api, trio):
    Party.gather(trio, rated=False).start().play_until("finished")

    assert api.get("/players/ana/stats?bots=false").ok["games"] == 1
    assert (api.everything("/leaderboard"), Finish.objects.get().rated) == ([], False)
