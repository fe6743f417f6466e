"""What the clean-up keeps for a circle, and when the circle itself goes."""

from datetime import timedelta

import pytest

from circles.models import Circle
from games.models import Game, Terms
from games.services.cleanup import UNUSED_GUEST_LIFETIME, clean_up
from notifications import cleanup as feed_cleanup
from players.models import Player
from players.tokens import UNUSED_LIFETIME

MOMENT = timedelta(milliseconds=1)
SUMMER = 3 * UNUSED_GUEST_LIFETIME


@pytest.fixture
def clean_up_after(clock):
    def wait_and_clean(time):
        clock.ms += time // MOMENT
        feed_cleanup.clean_up()
        clean_up()

    return wait_and_clean


def names():
    return set(Player.objects.values_list("display_name", flat=True))


def with_real_cards(leader):
    """A circle in which the leader has scored one game with two people who have no device."""
    path = f"/circles/{leader.post('/circles', {'name': 'Family'}).ok['id']}"
    added = [leader.post(f"{path}/members", {"display_name": name}).ok["player_id"] for name in ("Baka", "Djed")]
    leader.post(f"{path}/scores", {"players": [leader.player["id"], *added], "winner": added[0], "loser": added[1]}).ok
    return path, added


def test_guests_who_are_members_or_have_a_score_are_there_after_the_summer(api, clean_up_after):
    leader, friend, leaver = api.guest("Leader"), api.guest("Friend"), api.guest("Leaver")
    path, (baka, _) = with_real_cards(leader)
    leader.post(f"{path}/members", {"display_name": "Never played"}).ok
    leader.delete(f"{path}/members/{baka}").ok
    for each in (friend, leaver):
        each.post("/circles/join", {"code": leader.get(path).ok["code"]}).ok
    leaver.post(f"{path}/leave").ok

    clean_up_after(SUMMER)

    assert names() == {"Leader", "Friend", "Baka", "Djed", "Never played"}
    assert friend.get(path).ok["member_count"] == 4


def test_its_empty_lobby_goes_and_its_terms_and_the_lobby_that_it_came_from_stay(api, clean_up_after):
    leader = api.guest()
    first = leader.post("/games").ok["id"]
    path = f"/circles/{leader.post('/circles', {'name': 'Friends', 'from_game': first}).ok['id']}"
    leader.post(f"/games/{first}/leave").ok
    leader.post(f"/games/{leader.post(f'{path}/table').ok['id']}/leave").ok

    clean_up_after(SUMMER)

    assert [str(game.pk) for game in Game.objects.all()] == [first]
    assert leader.post(f"{path}/table").ok["terms"]["plan"] == "gentle"


def test_a_circle_of_guests_goes_when_none_of_them_can_come_back(api, clean_up_after):
    leader, returning = api.guest("Leader"), api.guest("Returning")
    with_real_cards(leader)
    kept = returning.post("/circles", {"name": "Kept"}).ok["id"]

    clean_up_after(UNUSED_LIFETIME)
    assert Circle.objects.count() == 2
    returning.get("/me").ok
    clean_up_after(MOMENT)
    assert [str(circle.pk) for circle in Circle.objects.all()] == [kept]

    clean_up_after(MOMENT)
    assert (names(), Terms.objects.count()) == ({"Returning"}, 1)


def test_one_stays_for_a_registered_member_and_a_class_for_the_next_import(api, clean_up_after):
    with_real_cards(api.register("ana"))
    Circle.objects.filter(pk=api.guest().post("/circles", {"name": "4b"}).ok["id"]).update(imported_as="4b")

    clean_up_after(2 * UNUSED_LIFETIME)

    assert Circle.objects.count() == 2


def test_signing_out_everywhere_does_not_end_a_circle_that_played_lately(api, clock, clean_up_after):
    leader = api.guest()
    path, added = with_real_cards(leader)
    for _ in range(2):
        clock.ms += UNUSED_LIFETIME // MOMENT // 2
        score = {"players": [leader.player["id"], *added], "winner": added[0], "loser": added[1]}
        leader.post(f"{path}/scores", score).ok
    Player.objects.get(pk=leader.player["id"]).tokens.all().delete()

    clean_up_after(SUMMER)

    assert Circle.objects.count() == 1
