"""Who may do what. A new route fails here until it has a row."""

import pytest
from django.db import transaction

from games.services import account_effects
from players.models import Player, Token
from tests.support.api import PASSWORD, Api
from tests.support.circles import Group, id_of
from tests.support.routes import NO_SUCH_ID, routed
from tests.support.sockets import ROUTES_OF_MOVES, through_the_socket
from tests.support.tables import Party
from tests.support.tournaments import Night
from tournaments.models import Season
from vatra_service import urls
from vatra_service.common import rates

ROLES = ("stranger", "spectator", "seated", "host", "removed", "suspended")
TOKEN, BARRED, UNSEEN = "not_authenticated", "account_suspended", "not_found"
NO_SEAT, NOT_HOST, PHASE = "not_seated", "not_host", "wrong_phase"

# The scene is a private lobby that could start. The stranger has no token. The spectator has an account, and reads
# with the code. The removed player was banned, and sends the code only where the route is about one.
ANYONE = (200, 200, 200, 200, 200, BARRED)
GIVES_A_TOKEN = (201, 201, 201, 201, 201, BARRED)
WATCHERS = (UNSEEN, 200, 200, 200, UNSEEN, BARRED)
HOST = (TOKEN, UNSEEN, NOT_HOST, 200, UNSEEN, BARRED)
LATER = (TOKEN, UNSEEN, PHASE, PHASE, UNSEEN, BARRED)


def signed_in(status):
    return (TOKEN, status, status, status, status, BARRED)


def led(status):
    return (TOKEN, UNSEEN, "not_leader", status, UNSEEN, BARRED)


def seated(status):
    return (TOKEN, UNSEEN, status, status, UNSEEN, BARRED)


# The host organises and has entered, as has the seated player. The removed player has nothing to do with it.
ORGANISER = (TOKEN, UNSEEN, "not_organiser", 200, UNSEEN, BARRED)
TOURNAMENTS = {
    "GET /tournaments": signed_in(200),
    "POST /tournaments": signed_in(201),
    "POST /tournaments/join": signed_in(200),
    "GET /tournaments/{tournament_id}": WATCHERS,
    "GET /tournaments/{tournament_id}/stream": WATCHERS,
    "GET /tournaments/{tournament_id}/standings": WATCHERS,
    "GET /tournaments/{tournament_id}/qr": WATCHERS,
    "POST /tournaments/{tournament_id}/agree": seated(200),
    "POST /tournaments/{tournament_id}/leave": seated(200),
    "PATCH /tournaments/{tournament_id}": ORGANISER,
    "DELETE /tournaments/{tournament_id}/players/{player_id}": ORGANISER,
    "DELETE /tournaments/{tournament_id}/bans/{player_id}": ORGANISER,
    "GET /tournaments/{tournament_id}/games": (TOKEN, "not_organiser", "not_organiser", 200, UNSEEN, BARRED),
    "GET /tournaments/{tournament_id}/punishments": (TOKEN, "not_organiser", "not_organiser", 200, UNSEEN, BARRED),
    "POST /tournaments/{tournament_id}/finish": ORGANISER,
    "POST /tournaments/{tournament_id}/rounds": (TOKEN, UNSEEN, "not_organiser", 201, UNSEEN, BARRED),
}

# The host leads the circle, and the seated player is a member.
CIRCLES = {
    "GET /circles": signed_in(200),
    "POST /circles": signed_in(201),
    "GET /circles/invitation": ANYONE,
    "POST /circles/join": signed_in(200),
    **{
        f"GET /circles/{{circle_id}}{route}": seated(200)
        for route in ("", "/qr", "/standings", "/games", "/punishments", "/scores")
    },
    "POST /circles/{circle_id}/table": seated(200),
    "POST /circles/{circle_id}/leave": seated(204),
    "PATCH /circles/{circle_id}": led(200),
    "DELETE /circles/{circle_id}": led(204),
    "POST /circles/{circle_id}/members": led(201),
    "PATCH /circles/{circle_id}/members/{player_id}": led(200),
    "DELETE /circles/{circle_id}/members/{player_id}": led(200),
    "POST /circles/{circle_id}/members/{player_id}/sign-in-code": led("not_allowed"),
    "DELETE /circles/{circle_id}/bans/{player_id}": led(UNSEEN),
    "POST /circles/{circle_id}/scores": led(201),
    "DELETE /circles/{circle_id}/scores/{score_id}": led(204),
}

# This is no sandbox.
SANDBOX = {
    f"POST /sandbox/games{route}": (*[UNSEEN] * 5, BARRED) for route in ("", "/{game_id}/script", "/{game_id}/expire")
}

# This server has no sign-in provider, and nobody has a true proof.
PROVIDERS = {
    "POST /oidc/attempts": (*[UNSEEN] * 5, BARRED),
    "POST /oidc/proofs": (*["bad_credentials"] * 5, BARRED),
    "POST /oidc/sign-in-codes": (*["bad_credentials"] * 5, BARRED),
    "GET /me/sign-in-methods": signed_in(200),
    "POST /me/linked-accounts": signed_in("bad_credentials"),
    "DELETE /me/linked-accounts/{provider_id}": signed_in(UNSEEN),
}

PRIVATE = {
    **SANDBOX,
    **PROVIDERS,
    "GET /openapi.json": ANYONE,
    "GET /server": ANYONE,
    "GET /punishment-plans": ANYONE,
    "GET /leaderboard": ANYONE,
    "POST /guests": GIVES_A_TOKEN,
    "POST /players": GIVES_A_TOKEN,
    "POST /tokens": GIVES_A_TOKEN,
    "DELETE /tokens/current": signed_in(204),
    "GET /me": signed_in(200),
    "PATCH /me": signed_in(200),
    "POST /me/erase": signed_in(204),
    "POST /me/adopt": signed_in(200),
    "POST /me/sign-in-codes": signed_in(201),
    "GET /me/export": signed_in(200),
    "GET /me/stream": signed_in(200),
    "GET /me/tokens": signed_in(200),
    "POST /me/tokens": signed_in(201),
    "DELETE /me/tokens/{token_id}": (TOKEN, UNSEEN, UNSEEN, 204, UNSEEN, BARRED),
    "GET /socket": (*["upgrade_required"] * 5, BARRED),
    "POST /quick-match": signed_in(200),
    "GET /feed": signed_in("not_allowed"),
    "GET /exports/games": signed_in("not_allowed"),
    "GET /players": ANYONE,
    "GET /players/{username}": ANYONE,
    "GET /players/{username}/stats": ANYONE,
    "GET /players/{username}/opponents": ANYONE,
    "GET /players/{username}/games": ANYONE,
    "GET /players/{username}/punishments": ANYONE,
    "GET /players/{username}/ratings": ANYONE,
    "GET /standings": ANYONE,
    "GET /seasons": ANYONE,
    "GET /seasons/{slug}/standings": ANYONE,
    **CIRCLES,
    **TOURNAMENTS,
    "GET /games": ANYONE,
    "POST /games": signed_in(201),
    "GET /invitations/{code}": ANYONE,
    "POST /games/join": (TOKEN, 200, 200, 200, "not_allowed", BARRED),
    "GET /games/{game_id}": WATCHERS,
    "GET /games/{game_id}/events": WATCHERS,
    "GET /games/{game_id}/stream": WATCHERS,
    "GET /games/{game_id}/hands": WATCHERS,
    "GET /games/{game_id}/tally": WATCHERS,
    "GET /games/{game_id}/qr": WATCHERS,
    "POST /games/{game_id}/join": seated(200),
    "POST /games/{game_id}/agree": seated(200),
    "POST /games/{game_id}/leave": seated(204),
    "POST /games/{game_id}/emote": seated(204),
    "POST /games/{game_id}/take-over": (TOKEN, UNSEEN, "host_is_here", 200, UNSEEN, BARRED),
    "PATCH /games/{game_id}": HOST,
    "DELETE /games/{game_id}": HOST,
    "POST /games/{game_id}/bots": HOST,
    "DELETE /games/{game_id}/bots/{seat}": HOST,
    "DELETE /games/{game_id}/players/{player_id}": HOST,
    "POST /games/{game_id}/start": HOST,
    "POST /games/{game_id}/pass": LATER,
    "POST /games/{game_id}/accept": LATER,
    "POST /games/{game_id}/refuse": LATER,
    "POST /games/{game_id}/fire": LATER,
    "POST /games/{game_id}/slam": LATER,
    "POST /games/{game_id}/resume": LATER,
    "POST /games/{game_id}/punishment/name": LATER,
    "POST /games/{game_id}/punishment/reveal": LATER,
    "POST /games/{game_id}/punishment/settle": LATER,
    "POST /games/{game_id}/rematch": LATER,
}

# Anyone can see a public game, so those without a seat are told what they lack.
PUBLIC = {route: tuple(NO_SEAT if each == UNSEEN else each for each in row) for route, row in PRIVATE.items()} | {
    **SANDBOX,
    **PROVIDERS,
    **CIRCLES,
    **TOURNAMENTS,
    "DELETE /me/tokens/{token_id}": PRIVATE["DELETE /me/tokens/{token_id}"],
    "GET /games/{game_id}": ANYONE,
    "GET /games/{game_id}/events": ANYONE,
    "GET /games/{game_id}/stream": ANYONE,
    "GET /games/{game_id}/hands": ANYONE,
    "GET /games/{game_id}/tally": ANYONE,
    "POST /games/{game_id}/join": (TOKEN, 200, 200, 200, "not_allowed", BARRED),
}

BODIES = {
    "POST /guests": {"display_name": "Gus"},
    "POST /players": {"username": "gus", "password": PASSWORD},
    "POST /tokens": {"username": "ana", "password": PASSWORD},
    "POST /oidc/attempts": {"provider": NO_SUCH_ID},
    "POST /oidc/proofs": {"attempt": "made up", "state": "made up", "code": "made up"},
    "POST /oidc/sign-in-codes": {"proof": "made up"},
    "POST /me/linked-accounts": {"proof": "made up"},
    "POST /me/erase": {"password": PASSWORD},
    "POST /tournaments": {"name": "Club night"},
    "POST /circles": {"name": "Friday"},
    "POST /circles/{circle_id}/members": {"display_name": "Gus"},
    "PATCH /circles/{circle_id}/members/{player_id}": {"leader": True},
    "POST /me/tokens": {"name": "Relay", "scope": "read"},
    "POST /games/{game_id}/agree": {"revision": 1},
    "POST /games/{game_id}/emote": {"emote": "wave"},
    "POST /games/{game_id}/pass": {"card": "AS"},
    "POST /games/{game_id}/slam": {"fire_id": "early"},
    "POST /games/{game_id}/punishment/name": {"card": "AS"},
    "POST /games/{game_id}/punishment/settle": {"status": "served"},
}


def test_every_route_has_a_row():
    assert {f"{method.upper()} {path}" for path, method in routed(urls.api)} == set(PRIVATE)


class Scene:
    def __init__(self, api, client, trio, visibility="private"):
        self.host, ben, cleo = trio
        self.spectator, removed, suspended = (api.register(username) for username in ("dan", "eva", "finn"))
        people = [self.host, ben, cleo, removed, suspended]
        self.party = Party.gather(people, bots=["normal"], setup={"visibility": visibility})
        self.host.delete(f"{self.party.path}/players/{removed.player['id']}?ban=true").ok
        account_effects.suspend(Player.objects.get(username="finn"))
        self.people = (api, self.spectator, ben, self.host, removed, suspended)
        self.values = {"seat": 5, "player_id": cleo.player["id"], "username": "ana", "provider_id": NO_SUCH_ID}
        self.values |= {"token_id": self.host.get("/me/tokens").ok["results"][0]["id"]}
        self._night = Night(self.host, trio)
        Season.objects.create(slug="winter", name="Winter", first_day="2027-01-01", last_day="2027-03-31")
        self.values |= {"tournament_id": self._night.id, "slug": "winter"}
        self._group = Group(self.host, trio)
        self._score = self._group.score(*map(id_of, trio)).ok
        self.values |= {"circle_id": self._group.id, "score_id": self._score["id"]}
        self._client, self._guest = client, api.guest()
        self.look_at(self.party.view())

    def look_at(self, game):
        self.values |= {"game_id": game["id"], "code": game["code"]}

    def outcome(self, person, route):
        method, path = route.format(**self.values).split()
        code = self._night.code if path.startswith("/tournaments") else self.values["code"]
        query = f"?code={code}" if person.token == self.spectator.token and method == "GET" else ""
        bodies = BODIES | {"POST /me/adopt": {"token": self._guest.token}}
        bodies |= {f"POST /{kind}/join": {"code": code} for kind in ("games", "tournaments")}
        bodies["POST /circles/join"] = {"code": self._group.code}
        bodies["POST /circles/{circle_id}/scores"] = {key: self._score[key] for key in ("players", "winner", "loser")}
        if path == "/circles/invitation":
            query = f"?code={self._group.code}"
        with transaction.atomic():
            if path == "/openapi.json":  # which does not describe itself, so the checking client would reject it
                headers = {"Authorization": f"Bearer {person.token}"} if person.token else {}
                answer = self._client.get(f"/api/v1{path}", headers=headers)
                found = answer.json().get("code", answer.status_code)
            else:
                answer = person.request(method, path + query, bodies.get(route))
                found = answer.status if answer.status < 400 else answer.refusal
            transaction.set_rollback(True)  # so that every call meets the same scene
        rates.windows.clear()
        return found


@pytest.mark.parametrize(("visibility", "expected"), [("private", PRIVATE), ("public", PUBLIC)])
def test_each_role_gets_what_the_table_says(api, client, trio, visibility, expected):
    scene = Scene(api, client, trio, visibility)

    found = {route: tuple(scene.outcome(person, route) for person in scene.people) for route in expected}

    assert found == expected


def is_in_scope(scope, route):
    method, path = route.split()
    if path in ("/feed", "/exports/games"):
        return scope == "feed"
    if method == "GET":
        return scope != "feed" and path not in ("/me/export", "/me/sign-in-methods", "/me/tokens")
    for_play = path.startswith(("/games", "/quick-match", "/circles", "/tournaments", "/sandbox"))
    return scope == "play" and for_play and not path.endswith("/sign-in-code")


@pytest.mark.parametrize("scope", ["read", "play", "feed"])
def test_a_scoped_token_does_what_its_player_could_within_its_scope_and_nothing_else(api, client, trio, scope):
    scene = Scene(api, client, trio)
    program = scene.host.scoped("read")
    Token.objects.filter(scope="read").update(scope=scope)
    hosts = {route: row[ROLES.index("host")] for route, row in PRIVATE.items()}

    found = {route: scene.outcome(program, route) for route in hosts}

    assert found == {route: own if is_in_scope(scope, route) else "out_of_scope" for route, own in hosts.items()}


def test_an_organiser_has_a_hosts_rights_and_no_seat(api, client, trio):
    scene = Scene(api, client, trio)
    organiser = api.register("organiser")
    party = Party.organise(organiser, trio, bots=["easy"] * 3)
    scene.look_at(party.view())
    hosts = {route: row[ROLES.index("host")] for route, row in PRIVATE.items() if " /games/{game_id}" in route}
    seatless = ("bots", "start", "join", "rematch")
    a_seats = {route for route in hosts if route.startswith("POST") and not route.endswith(seatless)}

    found = {route: scene.outcome(organiser, route) for route in hosts}

    assert found == hosts | dict.fromkeys(a_seats, NO_SEAT)


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_the_socket_gives_each_role_and_scope_what_the_route_gives(api, client, trio, visibility):
    scene = Scene(api, client, trio, visibility)
    feed = scene.host.scoped("read")
    Token.objects.filter(scope="read").update(scope="feed")
    people = [*scene.people, feed, scene.host.scoped("read"), scene.host.scoped("play")]
    routes = [f"POST /games/{{game_id}}/{route}" for route in ROUTES_OF_MOVES]

    for route in [*routes, "GET /games/{game_id}/stream", "GET /me/stream"]:
        by_socket = [scene.outcome(Api(through_the_socket, person.token), route) for person in people]
        assert by_socket == [scene.outcome(person, route) for person in people], route
