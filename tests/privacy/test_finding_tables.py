"""Members and strangers are not brought together."""

from players.models import Player
from tests.support.tables import Party

PUBLIC = {"visibility": "public"}


def listed(reader):
    return {game["id"] for game in reader.everything("/games")}


def test_quick_match_seats_members_only_with_members(api, birds):
    people = [api.guest("add me on …"), birds[0], api.register("ana"), birds[1]]

    tables = [person.post("/quick-match").ok["id"] for person in people]

    assert tables[0] == tables[2] != tables[1] == tables[3]


def test_no_other_way_leads_to_the_other_kind_of_quick_table(api, birds):
    Player.objects.update(private=False)
    guest = api.guest()
    ours, theirs = (person.post("/quick-match").ok for person in (birds[0], guest))

    assert guest.post(f"/games/{ours['id']}/join").refusal == "not_allowed"
    assert birds[1].post("/games/join", {"code": theirs["code"]}).refusal == "not_allowed"
    assert len(birds[1].post(f"/games/{ours['id']}/join").ok["seats"]) == 2


def test_a_guest_who_signs_in_as_a_member_leaves_the_strangers_quick_table(api, birds):
    stranger, guest = api.guest("add me on …"), api.guest()
    (game_id,) = {person.post("/quick-match").ok["id"] for person in (stranger, guest)}

    birds[0].post("/me/adopt", {"token": guest.token}).ok

    assert [seat["display_name"] for seat in stranger.get(f"/games/{game_id}").ok["seats"]] == ["add me on …"]
    assert api.guest().post("/quick-match").ok["id"] == game_id


def test_a_lobby_that_a_member_has_left_stays_open_to_the_other_members_alone(api, birds):
    party = Party.gather(birds[:1], setup=PUBLIC)

    party.do(0, "leave").ok

    assert (listed(birds[1]), listed(api)) == ({party.id}, set())
    assert [reader.get(party.path).status for reader in (birds[1], api)] == [200, 404]


def test_a_member_is_shown_only_the_tables_that_members_or_staff_opened(api, birds):
    staff, stranger = api.register("staff"), api.register("stranger")
    Player.objects.filter(username="staff").update(is_staff=True)
    by_members = {birds[0].post("/games", PUBLIC).ok["id"], birds[0].post("/quick-match").ok["id"]}
    by_staff = {staff.post("/games", PUBLIC | {"seat": False}).ok["id"]}
    for_strangers = {stranger.post("/games", PUBLIC).ok["id"], staff.post("/quick-match").ok["id"]}

    assert listed(birds[1]) == by_members | by_staff
    assert listed(api) == by_staff | for_strangers
    assert listed(staff) == by_members | by_staff | for_strangers


def test_hidden_tables_leave_no_gap_in_a_page(api, birds, clock):
    shown = api.guest().post("/games", PUBLIC).ok["id"]
    clock.advance(1)
    birds[0].post("/games", PUBLIC).ok

    page = api.get("/games?limit=1").ok

    assert ([game["id"] for game in page["results"]], page["next"]) == ([shown], None)
