"""Walks every route, page and CSV as each kind of reader, and looks for a member's name or id."""

from datetime import date
from itertools import product

import pytest
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.test import Client

from players.models import AccessPolicy, Player
from tests.support import circles
from tests.support.api import Api
from tests.support.members import members
from tests.support.routes import every_route
from tests.support.sockets import through_the_socket
from tests.support.tables import Party
from tests.support.tournaments import Night, show_up
from tournaments.models import Season
from vatra_service.web.urls import urlpatterns as pages

PUBLIC = {"visibility": "public"}
QUERIES = ("", "?format=csv", "?search=zebra", "?mine=true&organising=true", "?opponent=zebrafinch-alpha", "?after=0")


class Club:
    """Members who have done everything: among themselves, beside players whom anyone may look up, and as guests."""

    def __init__(self, birds, trio):
        alpha, (ana, ben, _) = birds[0], trio
        Season.objects.create(name="Always", slug="always", first_day=date(2020, 1, 1), last_day=date(2030, 1, 1))
        finished = [Party.gather(people, setup=PUBLIC).start() for people in (birds, [ana, ben, alpha], trio)]
        for party in finished:
            party.play_until("finished")
        self.night = Night(alpha, birds, rounds=2)
        tables = [*finished, *self.night.play_a_round()]
        tables += [Party.gather([ana, alpha], setup=PUBLIC), Party.organise(alpha, [ben], setup=PUBLIC)]
        tables.append(Party.gather(birds, setup=PUBLIC).start())
        for people in ([alpha], [ben, alpha]):
            tables.append(Party.gather(people, setup=PUBLIC | {"name": people[0].player["display_name"]}))
            tables[-1].do(-1, "leave").ok
        self.circle = circles.Group(alpha, birds)
        self.circle.score(*map(circles.id_of, birds)).ok
        tables.append(show_up(self.circle.sit(birds)).start())
        tables[-1].play_until("finished")
        tables.append(self.circle.sit(birds))
        guest = Api().guest()
        tables.append(Party.gather([ben, guest], setup=PUBLIC))
        tables[-1].do(1, "leave").ok
        alpha.post("/me/adopt", {"token": guest.token}).ok
        self.game_ids = [*(party.id for party in tables), alpha.post("/quick-match").ok["id"]]
        self.marks = ["zebrafinch", *(bird.player["id"] for bird in birds)]
        self.usernames = [alpha.player["username"], "ana"]

    def routes(self, *methods):
        known = {"circle_id": self.circle.id, "tournament_id": self.night.id, "slug": "always"}
        fillings = [{"game_id": each} for each in self.game_ids] + [{"username": each} for each in self.usernames]
        return sorted({route for filling in fillings for route in every_route(*methods, **known, **filling)})

    def requests_that_tell(self, reader):
        """Each request meets the club as it was, and no write has a body, as the reader knows no code."""
        telling = set()
        reads = [("GET", path + query) for (_, path), query in product(self.routes("GET"), QUERIES)]
        for method, path in reads + self.routes("POST", "PATCH", "DELETE"):
            if "/games/" in path and "?" in path and "after" not in path:
                continue  # a game's routes take none of the other queries
            with transaction.atomic():
                answer = reader.request(method, path)
                transaction.set_rollback(True)
            if self.is_named_in(answer.content.decode() + str(answer.headers)):
                telling.add(f"{method} {path}")
        return telling

    def is_named_in(self, text):
        return any(mark in text.lower() for mark in self.marks)


@pytest.fixture
def club(birds, trio, settings):
    settings.THROTTLE = False  # a walk makes more calls than a minute allows, and a 429 would name nobody
    return Club(birds, trio)


@pytest.mark.parametrize("login_required", [False, True])
def test_no_route_tells_a_stranger_of_a_member(api, club, login_required):
    stranger, shy = api.register("stranger"), api.register("shy")
    shy.patch("/me", {"private": True}).ok
    readers = {"a visitor": api, "a guest": api.guest(), "a registered player": stranger}
    if not login_required:
        readers |= {"a private player": shy, "a program": stranger.scoped("read")}
        readers["a socket"] = Api(through_the_socket, stranger.token)
    AccessPolicy(login_required=login_required).save()

    assert {kind: club.requests_that_tell(reader) for kind, reader in readers.items()} == {
        key: set() for key in readers
    }


def test_the_walk_finds_the_members_for_whoever_may_know_them(api, club):
    (member,) = members(api, "Another Member")
    staff, program, grouped = (api.register(name) for name in ("staff", "program", "grouped"))
    Player.objects.filter(username="staff").update(is_staff=True)
    read_feed, readers = Permission.objects.get(codename="read_feed"), Group.objects.create(name="Readers")
    readers.permissions.add(read_feed)
    Player.objects.get(username="program").user_permissions.add(read_feed)
    Player.objects.get(username="grouped").groups.add(readers)
    paths = ["/players", "/leaderboard?format=csv", "/standings", "/seasons/always/standings?format=csv", "/games"]
    paths += ["/players/ana/games", "/players/ana/opponents", "/players/zebrafinch-alpha", f"/games/{club.game_ids[0]}"]

    assert club.requests_that_tell(member) >= {f"GET {path}" for path in paths}
    for reader in (staff, program, grouped):
        assert [path for path in paths if not club.is_named_in(reader.get(path).content.decode())] == []
    for reader in (program, grouped):
        assert club.is_named_in(reader.get("/exports/games").content.decode())
    assert [reader.get("/exports/games").refusal for reader in (member, staff)] == ["not_allowed"] * 2


def test_someone_who_played_with_a_member_learns_only_what_that_table_shows(club, trio):
    telling = club.requests_that_tell(trio[0])

    shared = [f"/games/{club.game_ids[place]}" for place in (1, 4)]
    own = ["GET /games", "GET /me/export", "GET /me/stream", "GET /players/ana/games", "GET /players/ana/punishments"]
    assert f"GET {shared[0]}" in telling
    assert [each for each in telling if each.partition("?")[0] not in own and not any(s in each for s in shared)] == []


def test_a_private_accounts_routes_answer_as_for_an_unknown_name(api, club):
    for (_, known), (_, unknown) in zip(
        every_route("GET", username=club.usernames[0]), every_route("GET", username="nobody"), strict=True
    ):
        if known != unknown:
            assert api.get(known).json == api.get(unknown).json
            assert api.get(known).status == 404


def test_no_page_names_a_member_and_only_the_home_page_and_the_rules_may_be_indexed(club):
    browser, indexed = Client(headers={"Host": "localhost"}), set()
    subjects = {"circles": club.circle.id, "players": club.usernames[0], "tournaments": club.night.id}
    routes = [str(page.pattern).strip("^$").removesuffix("/?") for page in pages]
    addresses = [f"/{each.replace('[^/]+', subjects.get(each.split('/')[0], club.game_ids[0]))}" for each in routes]
    for address in [*addresses, "/no/such/page", "/api/docs", "/admin/", "/admin/players/player/"]:
        html = browser.get(address, follow=True).content.decode()
        assert not club.is_named_in(html.replace(address, ""))
        if '<meta name="robots" content="noindex' not in html:
            indexed.add(address)

    assert indexed == {"/", "/rules"}
