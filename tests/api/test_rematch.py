import pytest

from games.models import PunishmentPlan
from games.rules.clocks import IDLE_LOBBY_MS
from tests.support.tables import Party


def test_callers_share_one_new_lobby_which_the_first_hosts(finished, unchanged):
    old = finished.view()

    first, second = finished.do(2, "rematch").ok, finished.do(0, "rematch").ok

    assert first["id"] == second["id"] == finished.view(1)["rematch"] != finished.id
    assert [(seat["username"], seat["agreed"]) for seat in second["seats"]] == [("cleo", True), ("ana", True)]
    assert (second["phase"], second["host"]) == ("lobby", 0)
    assert all(second[same] == old[same] for same in ("visibility", "options", "terms"))
    assert [event["game"] for event in finished.events(after=old["seq"])] == [first["id"]]
    with unchanged():
        assert finished.do(0, "rematch").ok == second


def test_a_rematch_keeps_the_bots_and_the_bans_and_is_open_to_a_leaver(trio):
    ana, ben, _ = trio
    party = Party.gather([ana, ben], bots=["easy", "hard"])
    ana.delete(f"{party.path}/players/{ben.player['id']}?ban=true").ok
    party.start().do(0, "leave").ok

    view = party.do(0, "rematch").ok

    assert [seat["bot"] for seat in view["seats"]] == [None, "easy", "hard"]
    assert ben.post("/games/join", {"code": view["code"]}).refusal == "not_allowed"


def test_calling_is_no_agreement_once_the_terms_have_changed(finished):
    path = f"/games/{finished.do(0, 'rematch').ok['id']}"
    finished.people[0].patch(path, {"plan": "fitness"}).ok

    assert finished.do(1, "rematch").ok["seats"][1]["agreed"] is False


def test_an_aborted_rematch_is_replaced(finished):
    first = finished.do(0, "rematch").ok["id"]
    finished.people[0].post(f"/games/{first}/leave").ok

    second = finished.do(1, "rematch").ok

    assert first != second["id"] == finished.view()["rematch"]
    assert second["seats"][0]["username"] == "ben"


def test_a_rematch_that_has_sat_idle_is_replaced_before_any_timer_looks(finished, clock):
    first = finished.do(0, "rematch").ok["id"]
    clock.advance(IDLE_LOBBY_MS + 1)

    assert finished.do(1, "rematch").ok["id"] != first


def test_a_rematch_that_began_without_you_or_banned_you_is_refused(finished, unchanged):
    ana, ben, _ = finished.people
    again = Party([ana], finished.do(0, "rematch").ok["id"])
    finished.do(1, "rematch").ok
    ana.delete(f"{again.path}/players/{ben.player['id']}?ban=true").ok
    again.do(0, "bots").ok
    again.do(0, "bots").ok
    again.start()

    with unchanged():
        assert [finished.do(seat, "rematch").refusal for seat in (1, 2)] == ["not_allowed", "wrong_phase"]


def test_there_is_no_rematch_on_a_withdrawn_plan(trio, clock, unchanged):
    party = Party.gather(trio, setup={"plan": "fitness"})
    clock.run(IDLE_LOBBY_MS)
    PunishmentPlan.objects.filter(slug="fitness").update(withdrawn=True)

    with unchanged():
        assert party.do(0, "rematch").refusal == "plan_not_allowed"


def test_a_code_leads_on_to_the_newest_rematch(api, lobby, dan, clock):
    code, party = lobby.view()["code"], lobby
    for _ in range(2):
        clock.run(IDLE_LOBBY_MS)
        party = Party(party.people, party.do(0, "rematch").ok["id"])

    assert api.get(f"/invitations/{code}").ok["id"] == party.id
    assert dan.post("/games/join", {"code": code}).ok["id"] == party.id
    assert api.get(f"{lobby.path}?code={code}").ok["id"] == lobby.id


@pytest.mark.parametrize("old_game_first", [True, False])
def test_callers_on_a_game_and_on_its_aborted_rematch_meet_in_one_lobby(finished, clock, old_game_first):
    aborted = Party(finished.people, finished.do(0, "rematch").ok["id"])
    clock.run(IDLE_LOBBY_MS)
    calls = [lambda: finished.do(1, "rematch").ok, lambda: aborted.do(0, "rematch").ok]

    first, second = (call() for call in (calls if old_game_first else reversed(calls)))

    assert first["id"] == second["id"] != aborted.id
    assert [seat["agreed"] for seat in second["seats"]] == [True, True]
