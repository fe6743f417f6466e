import pytest

from circles import membership
from circles.models import Circle
from games.services.cleanup import clean_up
from players import rates
from players.models import AccessPolicy, Player
from tests.support.api import Api
from tests.support.circles import Group, id_of

DAY_MS = 24 * 3600 * 1000


def labels(group, person=None):
    return [member["label"] for member in group.view(person)["members"]]


def test_guests_make_and_join_a_circle_by_its_link(api):
    ana, bo = api.guest("Ana"), api.guest("Ana")
    made = ana.post("/circles", {"name": "Friday", "plan": "gentle", "options": {"traveling_card": True}}).ok

    seen = bo.post("/circles/join", {"code": made["join_url"].lower()}).ok

    assert (seen["name"], seen["terms"]["plan"], seen["options"]["traveling_card"]) == ("Friday", "gentle", True)
    assert [member["label"] for member in seen["members"]] == ["Ana", "Ana 2"]
    assert (seen["leaders"], seen["leading"], seen["table"]) == ([id_of(ana)], False, None)
    assert bo.everything("/circles") == [seen]
    assert bo.everything("/circles?members=false") == [seen | {"members": []}]


def test_an_invitation_names_nobody(api, group):
    shown = api.get(f"/circles/invitation?code={group.code}").ok

    assert shown == {"id": group.id, "name": "Friday friends", "member_count": 3, "closed": False, "joined": False}


@pytest.mark.parametrize("route", ["", "/standings", "/games", "/punishments", "/scores", "/qr"])
def test_only_members_and_staff_read_a_circle(api, group, route):
    stranger, staff = api.register("stranger"), api.register("staff")
    Player.objects.filter(username="staff").update(is_staff=True)
    unknown = stranger.get(f"/circles/{id_of(stranger)}{route}")

    assert stranger.get(f"{group.path}{route}?code={group.code}").json == unknown.json
    assert unknown.status == 404
    assert staff.get(f"{group.path}{route}").status == 200


def test_only_a_leader_changes_a_circle(group, friends):
    ana, bo, cy = friends
    score = group.score(*map(id_of, friends)).ok
    member, before = f"{group.path}/members/{id_of(cy)}", (group.view(), group.points())

    answers = [
        bo.patch(group.path, {"name": "Mine"}),
        bo.delete(group.path),
        bo.post(f"{group.path}/members", {"display_name": "Di"}),
        bo.patch(member, {"leader": True}),
        bo.delete(member),
        bo.post(f"{member}/sign-in-code"),
        bo.delete(f"{group.path}/bans/{id_of(cy)}"),
        bo.post(f"{group.path}/scores", {"players": score["players"], "winner": id_of(bo), "loser": id_of(ana)}),
        bo.delete(f"{group.path}/scores/{score['id']}"),
    ]

    assert {answer.refusal for answer in answers} == {"not_leader"}
    assert (group.view(), group.points()) == before


def test_closing_and_a_new_code_end_joining(api, group, friends):
    group.leader.patch(group.path, {"closed": True}).ok
    assert group.join(api.guest()).json["params"] == {"case": "closed"}
    assert group.join(friends[1]).status == 200

    code = group.leader.patch(group.path, {"closed": False, "new_code": True}).ok["code"]

    assert group.join(api.guest()).refusal == "not_found"
    assert api.guest().post("/circles/join", {"code": code}).ok["member_count"] == 4


def test_removal_lets_someone_come_back_and_a_ban_does_not_until_it_is_lifted(group, friends):
    ana, bo, cy = friends
    ana.delete(f"{group.path}/members/{id_of(bo)}").ok
    assert bo.get(group.path).status == 404
    group.join(bo).ok

    banned = ana.delete(f"{group.path}/members/{id_of(bo)}?ban=true").ok["banned"]
    ana.delete(f"{group.path}/members/{id_of(bo)}").ok

    assert (banned, group.view(cy)["banned"]) == ([{"player_id": id_of(bo), "display_name": "Bo"}], [])
    assert group.join(bo).json["params"] == {"case": "banned"}
    ana.delete(f"{group.path}/bans/{id_of(bo)}").ok
    assert group.join(bo).ok["member_count"] == 3


@pytest.mark.parametrize("route", ["{circle}/leave", "/me/erase"])
def test_the_longest_standing_member_with_a_device_succeeds_the_last_leader(friends, clock, route):
    ana, bo, cy = friends
    group = Group(ana)
    group.add("Granny")
    for person in (cy, bo):
        clock.advance(1000)
        group.join(person).ok

    ana.post(route.format(circle=group.path)).ok

    assert group.view(bo)["leaders"] == [id_of(cy)]
    assert labels(group, bo) == ["Granny", "Cy", "Bo"]


def test_a_class_that_loses_its_teacher_closes_and_no_child_leads_it(group, friends):
    Circle.objects.update(imported_as="4b")

    group.leader.post(f"{group.path}/leave").ok

    assert (group.view(friends[1])["leaders"], group.view(friends[1])["closed"]) == ([], True)


def test_a_circle_always_has_a_leader_who_can_act(group, friends):
    ana, bo, _ = friends
    own, granny = f"{group.path}/members/{id_of(ana)}", f"{group.path}/members/{group.add('Granny')}"

    assert ana.patch(own, {"leader": False}).json["params"] == {"case": "last_leader"}
    assert ana.delete(own).json["params"] == {"case": "removing_yourself"}
    assert ana.patch(granny, {"leader": True}).json["params"] == {"case": "without_device"}
    ana.patch(f"{group.path}/members/{id_of(bo)}", {"leader": True}).ok
    assert ana.patch(own, {"leader": False}).ok["leaders"] == [id_of(bo)]


def test_a_deserted_circle_lets_nobody_in_and_is_cleaned_up(api, group):
    deserted = Group(api.guest())
    deserted.add("Granny")
    deserted.leader.post(f"{deserted.path}/leave").ok

    assert deserted.join(api.guest()).json["params"] == {"case": "closed"}
    clean_up()
    assert [str(circle.pk) for circle in Circle.objects.all()] == [group.id]


def test_someone_added_by_name_is_unknown_to_strangers(api, group):
    group.add("Granny")

    assert api.get(f"/players/{group.view()['members'][-1]['username']}").status == 404


def test_a_leader_gives_a_code_until_it_is_first_used(api, group, clock):
    route = f"{group.path}/members/{(granny_id := group.add('Granny'))}/sign-in-code"
    first, second = (group.leader.post(route).ok["code"] for _ in range(2))
    clock.advance(6 * DAY_MS)

    assert api.post("/tokens", {"code": first}).refusal == "bad_credentials"
    granny = Api(**api.post("/tokens", {"code": second}).ok)

    assert (id_of(granny), group.view(granny)["members"][-1]["without_device"]) == (granny_id, False)
    assert api.post("/tokens", {"code": second}).refusal == "bad_credentials"
    granny.delete("/tokens/current").ok
    assert group.leader.post(route).json["params"] == {"case": "has_a_device"}


def test_a_code_ends_when_its_maker_leads_no_more(api, group, friends):
    ana, bo, _ = friends
    ana.patch(f"{group.path}/members/{id_of(bo)}", {"leader": True}).ok
    code = bo.post(f"{group.path}/members/{group.add('Granny')}/sign-in-code").ok["code"]

    ana.delete(f"{group.path}/members/{id_of(bo)}?ban=true").ok

    assert api.post("/tokens", {"code": code}).refusal == "bad_credentials"
    assert group.view()["members"][-1]["without_device"]


def test_a_leader_gets_no_code_for_any_other_account(api, group, friends):
    elsewhere = Group(api.guest()).add("Granny")

    assert group.leader.post(f"{group.path}/members/{id_of(friends[1])}/sign-in-code").refusal == "not_allowed"
    assert group.leader.post(f"{group.path}/members/{elsewhere}/sign-in-code").refusal == "not_found"


def test_one_key_gives_two_people_different_codes(group):
    routes = [f"{group.path}/members/{group.add(name)}/sign-in-code" for name in ("Granny", "Grandpa")]

    first, again, other = (group.leader.post(route, key="k").ok["code"] for route in (routes[0], *routes))

    assert first == again != other


def test_a_server_without_guests_adds_nobody_by_name(group):
    AccessPolicy(guests=False).save()

    assert group.leader.post(f"{group.path}/members", {"display_name": "Di"}).refusal == "registration_closed"


def test_the_limits_hold_and_a_refusal_makes_nothing(api, group, friends, monkeypatch):
    monkeypatch.setattr(membership, "MOST_MEMBERS", 3)
    monkeypatch.setattr(membership, "MOST_CIRCLES", 1)
    other = Group(api.guest())
    players = Player.objects.count()

    assert group.join(other.leader).refusal == "circle_full"
    assert group.leader.post(f"{group.path}/members", {"display_name": "Di"}).refusal == "circle_full"
    assert other.join(friends[1]).refusal == "too_many_circles"
    assert friends[1].post("/circles", {"name": "Another"}).refusal == "too_many_circles"
    assert (Player.objects.count(), Circle.objects.count(), other.view()["member_count"]) == (players, 2, 1)


def test_a_class_on_one_address_comes_in_by_the_circles_code(api, group, settings):
    settings.THROTTLE = True
    for _ in range(rates.NEW_PLAYERS.most - 3):  # the circle's three count too
        api.guest()

    assert api.post("/guests", {"display_name": "Di"}).refusal == "throttled"
    assert api.post("/guests", {"display_name": "Di", "code": group.code}).status == 201
    group.leader.patch(group.path, {"closed": True}).ok
    assert api.post("/guests", {"display_name": "Di", "code": group.code}).refusal == "throttled"


def test_wrong_codes_are_limited(api, group, settings):
    settings.THROTTLE, guesser = True, api.guest()
    for _ in range(20):
        assert guesser.post("/circles/join", {"code": "B" * 10}).status == 404

    assert group.join(guesser).refusal == "throttled"


def test_a_repeat_under_a_key_makes_nothing_twice(group, friends):
    score = {"players": [*map(id_of, friends)], "winner": id_of(friends[0]), "loser": id_of(friends[1])}
    requests = {
        "/circles": {"name": "Another"},
        f"{group.path}/members": {"display_name": "Di"},
        f"{group.path}/scores": score,
        f"{group.path}/table": None,
    }

    for path, body in requests.items():
        first, again = (group.leader.post(path, body, key=path) for _ in range(2))
        assert (again.status, again.json, again.headers["Idempotent-Replayed"]) == (first.status, first.ok, "true")

    assert (Circle.objects.count(), group.points()) == (2, {"Ana": 2, "Cy": 1, "Bo": 0, "Di": 0})


def test_whoever_had_a_name_first_keeps_it(group, friends, clock):
    clock.advance(1000)
    friends[0].patch("/me", {"display_name": "Cy"}).ok

    assert labels(group) == ["Cy 2", "Bo", "Cy"]


def test_an_account_takes_over_a_guests_circle_lead_and_points(api, group, friends):
    group.score(*map(id_of, friends)).ok
    group.leader = account = api.register("anna")

    account.post("/me/adopt", {"token": friends[0].token}).ok

    assert (group.view()["leading"], group.points()) == (True, {"anna": 2, "Cy": 1, "Bo": 0})


def test_a_guest_and_an_account_in_one_circle_become_one_member(api, group, friends):
    ana, bo, cy = friends
    group.join(account := api.register("anna")).ok
    for winner in (ana, account):
        group.score(*map(id_of, (winner, bo, cy))).ok
    group.leader = account

    account.post("/me/adopt", {"token": ana.token}).ok

    assert (group.view()["leaders"], group.points()) == ([id_of(account)], {"anna": 4, "Cy": 2, "Bo": 0})


def test_two_who_played_real_cards_together_stay_two(api, group, friends):
    group.join(account := api.register("anna")).ok
    group.score(id_of(account), id_of(friends[1]), id_of(friends[2])).ok

    assert account.post("/me/adopt", {"token": friends[1].token}).refusal == "shared_a_game"


def test_a_banned_account_does_not_come_back_by_adopting_a_guest(api, group, friends):
    group.join(account := api.register("troll")).ok
    group.leader.delete(f"{group.path}/members/{id_of(account)}?ban=true").ok

    account.post("/me/adopt", {"token": friends[1].token}).ok

    assert (account.get(group.path).status, group.join(account).status) == (404, 403)


@pytest.mark.parametrize(
    ("body", "field"),
    [({}, "code"), ({"game": 7}, "game"), ({"game": "x"}, "game"), ({"code": "x", "game": "0" * 32}, "code")],
)
def test_a_way_in_is_one_code_or_one_game(friends, body, field):
    assert friends[0].post("/circles/join", body).invalid_fields == [field]
