import pytest

from games.models import Rating
from players import passwords
from players.models import AccessPolicy, Player
from tests.admin.test_importing_members import preview
from tests.stats.scenes import played
from tests.support.api import PASSWORD
from tests.support.tables import Party

PLAYERS, PUBLIC = "/admin/players/player/", {"visibility": "public"}


def standing(person):
    me = person.get("/me").ok
    return me["member"], me["private"]


def finished(people):
    party = Party.gather(people, setup=PUBLIC).start()
    party.play_until("finished")
    return party


def test_an_account_that_staff_made_is_a_private_member_until_they_say_otherwise(api, moderator, birds):
    fields = {"username": "ana", "display_name": "Ana", "new_password": PASSWORD, "again": PASSWORD}
    moderator.open(f"{PLAYERS}add/").submit(**fields)
    added = api.post("/tokens", {"username": "ana", "password": PASSWORD}).ok["player"]
    assert (added["member"], added["private"]) == standing(birds[0]) == (True, True)
    assert birds[0].patch("/me", {"private": False, "display_name": "Renamed"}).refusal == "not_allowed"
    assert birds[0].get("/me").ok == birds[0].player

    moderator.open(f"{PLAYERS}{birds[0].player['id']}/change/").submit(private=False)

    assert api.get("/players/zebrafinch-alpha").ok["member"]


def test_an_account_that_a_list_is_said_to_name_becomes_a_private_member(api, moderator):
    own = api.register("kos", display_name="Kos Crni")

    preview(moderator, "Name\nKos Crni").submit(**{"row-2": "kos"}).submit(confirm="yes")

    assert standing(own) == (True, True)


def test_anyone_else_chooses_and_is_then_hidden_from_members_too(api, birds):
    ana = api.register("ana")
    assert standing(ana) == (False, False)

    assert ana.patch("/me", {"private": True}).ok["private"]
    assert [reader.get("/players/ana/stats").status for reader in (api, birds[0], ana)] == [404, 404, 200]

    ana.patch("/me", {"private": False}).ok
    api.get("/players/ana").ok


def test_a_private_accounts_rank_is_skipped_on_every_page(api, trio):
    for name, value in {"ana": 1700, "ben": 1600, "cleo": 1500}.items():
        Rating.objects.create(player=Player.objects.get(username=name), mu=25, sigma=8, value=value, games=1)
    trio[1].patch("/me", {"private": True}).ok

    for limit in (1, 25):
        shown = api.everything(f"/leaderboard?limit={limit}")
        assert [(row["rank"], row["player"]["username"]) for row in shown] == [(1, "ana"), (3, "cleo")]
    assert [row["rank"] for row in trio[1].everything("/leaderboard")] == [1, 2, 3]
    assert api.get("/players/cleo/stats").ok["rank"] == 3


def test_a_game_with_a_private_account_leaves_a_strangers_view_of_the_others_as_it_was(api, trio, birds):
    finished(trio)
    paths = [f"/players/ana/{route}" for route in ("games", "opponents", "punishments", "ratings")] + ["/games"]

    def seen():
        return [[row | {"server_time": None} for row in api.everything(path)] for path in paths]

    before, newcomer = seen(), api.register("dan")
    for people in [[*trio[:2], birds[0]]] * 4 + [[trio[0], newcomer, birds[0]]]:
        finished(people)

    assert seen() == before
    as_ben = {row["opponent"]["username"]: row["games"] for row in trio[1].everything("/players/ana/opponents")}
    assert as_ben == {"ben": 5, "cleo": 1}


def test_a_code_shows_a_members_table_to_a_stranger(api, birds):
    game = birds[0].post("/games", PUBLIC).ok

    assert api.get(f"/games/{game['id']}").status == 404
    assert api.get(f"/invitations/{game['code']}").ok["seats"][0]["display_name"] == "Zebrafinch Alpha"


def test_staff_are_listed_once_they_have_played(api, trio):
    Player.objects.filter(username="ana").update(is_staff=True)
    Player.objects.create_superuser("owner", PASSWORD)
    assert [row["username"] for row in api.everything("/players")] == ["ben", "cleo"]

    finished(trio)

    assert [row["username"] for row in api.everything("/players")] == ["ana", "ben", "cleo"]


@pytest.mark.parametrize("username", ["nobody", "zebrafinch-alpha", "ana"])
def test_a_wrong_password_costs_one_hash_whoever_it_is_for(api, birds, monkeypatch, settings, username):
    settings.PASSWORD_HASHERS = ["players.passwords.Hasher"]
    api.register("ana")
    hashes = []
    for name in ("encode", "verify"):
        monkeypatch.setattr(passwords.Hasher, name, lambda *arguments, name=name: hashes.append(name))

    assert api.post("/tokens", {"username": username, "password": "a guess"}).refusal == "bad_credentials"
    assert len(hashes) == 1


def test_where_a_login_is_required_a_guest_reads_only_their_own(api, trio):
    others, guest = finished(trio), api.guest()
    own = finished([guest, *trio[:2]])
    invitation = trio[0].post("/games").ok["code"]

    AccessPolicy(registration=False, login_required=True).save()

    for path in ("/players", "/leaderboard", "/leaderboard?format=csv", "/standings", "/seasons"):
        assert guest.get(path).refusal == "not_allowed"
    for path in ("/players/ana", "/players/ana/punishments", others.path, f"{others.path}/hands"):
        assert guest.get(path).refusal == "not_found"
    assert [game["id"] for game in guest.everything("/games")] == [own.id]
    assert [game["id"] for game in guest.everything(f"/players/{guest.player['username']}/games")] == [own.id]
    assert guest.everything(f"/players/{guest.player['username']}/opponents") == []
    guest.get(f"/invitations/{invitation}").ok
    trio[2].get(f"{own.path}/hands").ok


def test_standings_skip_a_private_accounts_rank_and_its_game_is_a_private_game(api, trio, clock):
    played(trio, clock, setup=PUBLIC)
    moment = "/standings?since=2027-01-15T08:00:00Z&until=2027-01-15T08:00:02Z"
    assert len(api.everything(moment)) == 3

    trio[0].patch("/me", {"private": True}).ok

    assert [(row["rank"], row["label"]) for row in api.everything("/standings?limit=1")] == [(2, "ben"), (3, "cleo")]
    assert api.everything(moment) == []
    assert [row["rank"] for row in trio[0].everything(moment)] == [1, 2, 3]
