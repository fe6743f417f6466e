"""Lists, private games and their codes."""

import pytest

from tests.support.tables import Party


def ids(views):
    return [view["id"] for view in views]


def test_the_list_holds_public_games_or_your_own_newest_first(api, trio, clock):
    made = []
    for host, visibility in zip([trio[0], *trio], ["public", "private", "public", "private"], strict=True):
        clock.advance(1)
        made.append(host.post("/games", {"visibility": visibility}).ok["id"])

    public = api.everything("/games")

    assert ids(public) == [made[2], made[0]]
    assert [(view["code"], view["join_url"], view["you"]) for view in public] == [(None, None, None)] * 2
    assert ids(trio[0].everything("/games?mine=true")) == [made[1], made[0]]
    assert api.get("/games?mine=true").refusal == "not_authenticated"


def test_the_list_is_filtered_by_phase(api, passing, dan):
    waiting = dan.post("/games", {"visibility": "public"}).ok

    assert ids(api.everything("/games?phase=lobby")) == [waiting["id"]]
    assert ids(api.everything("/games?phase=passing")) == [passing.id]
    assert api.get("/games?phase=dancing").invalid_fields == ["phase"]


def test_following_next_yields_each_game_once_while_new_ones_arrive(dan, clock):
    made = [dan.post("/games").ok["id"] for _ in range(5)]
    first = dan.get("/games?mine=true&limit=2").ok
    clock.advance(1)
    dan.post("/games").ok

    assert sorted(ids(first["results"] + dan.everything(first["next"]))) == sorted(made)


@pytest.mark.parametrize("route", ["", "/events", "/stream", "/hands"])
def test_a_private_game_is_found_only_with_a_seat_or_its_code(api, lobby, dan, route):
    path, other_code = lobby.path + route, dan.post("/games").ok["code"]
    missing = api.get(f"/games/00000000-0000-4000-8000-000000000000{route}")

    assert (missing.status, missing.refusal) == (404, "not_found")
    for stranger in (api, dan):
        assert stranger.get(path).json == stranger.get(f"{path}?code={other_code}").json == missing.json
        assert stranger.get(f"{path}?code={lobby.view()['code'].lower()}").status == 200
    assert lobby.people[2].get(path).status == 200


def test_an_invitation_shows_the_game_and_its_code_without_joining(api, lobby, dan, unchanged):
    seated = lobby.view()

    with unchanged():
        for visitor in (api, dan):
            assert visitor.get(f"/invitations/{seated['code']}").ok == seated | {"you": None}
        assert api.get("/invitations/22222222").refusal == "not_found"


def test_a_code_is_read_as_people_type_it(lobby, dan):
    view = lobby.view()
    code = view["code"]

    for typed in (code.lower(), f" {code[:4]} {code[4:]} ", f"{code[:4]}-{code[4:]}", view["join_url"]):
        assert dan.post("/games/join", {"code": typed}).ok["you"]["seat"] == 3


def test_only_a_public_game_is_joined_by_its_id(trio, dan):
    private, public = Party.gather(trio), Party.gather(trio, setup={"visibility": "public"})

    assert dan.post(f"{private.path}/join").refusal == "not_found"
    assert dan.post(f"{public.path}/join").ok["code"] == public.view()["code"]


def test_a_trailing_slash_and_an_upper_case_id_are_accepted(lobby):
    assert lobby.people[0].get(f"/games/{lobby.id.upper()}/").ok == lobby.view()


def test_the_list_takes_several_phases_at_once(api, passing, dan):
    waiting, deserted = (dan.post("/games", {"visibility": "public"}).ok["id"] for _ in range(2))
    dan.post(f"/games/{deserted}/leave").ok

    assert sorted(ids(api.everything("/games?phase=lobby,passing&limit=1"))) == sorted([waiting, passing.id])
    assert ids(api.everything("/games?phase=aborted,finished,aborted")) == [deserted]


@pytest.mark.parametrize("phases", ["lobby,dancing", "lobby,", ",", "lobby,%00"])
def test_one_bad_phase_among_several_is_invalid(api, phases):
    assert api.get(f"/games?phase={phases}").invalid_fields == ["phase"]
