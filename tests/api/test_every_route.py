"""Who may do what. A new route fails here until it has a row."""

import pytest
from django.db import transaction

from games.services import account_effects
from players.models import Player
from tests.support.api import PASSWORD
from tests.support.routes import routed
from tests.support.tables import Party
from vatra_service import urls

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


def seated(status):
    return (TOKEN, UNSEEN, status, status, UNSEEN, BARRED)


PRIVATE = {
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
    "GET /players": ANYONE,
    "GET /players/{username}": ANYONE,
    "GET /players/{username}/stats": ANYONE,
    "GET /players/{username}/opponents": ANYONE,
    "GET /players/{username}/games": ANYONE,
    "GET /players/{username}/punishments": ANYONE,
    "GET /players/{username}/ratings": ANYONE,
    "GET /games": ANYONE,
    "POST /games": signed_in(201),
    "GET /invitations/{code}": ANYONE,
    "POST /games/join": (TOKEN, 200, 200, 200, "not_allowed", BARRED),
    "GET /games/{game_id}": WATCHERS,
    "GET /games/{game_id}/events": WATCHERS,
    "GET /games/{game_id}/stream": WATCHERS,
    "GET /games/{game_id}/hands": WATCHERS,
    "GET /games/{game_id}/qr": WATCHERS,
    "POST /games/{game_id}/join": seated(200),
    "POST /games/{game_id}/agree": seated(200),
    "POST /games/{game_id}/leave": seated(204),
    "POST /games/{game_id}/take-over": (TOKEN, UNSEEN, "host_is_here", 200, UNSEEN, BARRED),
    "PATCH /games/{game_id}": HOST,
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
    "GET /games/{game_id}": ANYONE,
    "GET /games/{game_id}/events": ANYONE,
    "GET /games/{game_id}/stream": ANYONE,
    "GET /games/{game_id}/hands": ANYONE,
    "POST /games/{game_id}/join": (TOKEN, 200, 200, 200, "not_allowed", BARRED),
}

BODIES = {
    "POST /guests": {"display_name": "Gus"},
    "POST /players": {"username": "gus", "password": PASSWORD},
    "POST /tokens": {"username": "ana", "password": PASSWORD},
    "POST /me/erase": {"password": PASSWORD},
    "POST /games/{game_id}/agree": {"revision": 1},
    "POST /games/{game_id}/pass": {"card": "AS"},
    "POST /games/{game_id}/slam": {"fire_id": "early"},
    "POST /games/{game_id}/punishment/name": {"card": "AS"},
    "POST /games/{game_id}/punishment/settle": {"status": "served"},
}


def test_every_route_has_a_row():
    assert {f"{method.upper()} {path}" for path, method in routed(urls.api)} == set(PRIVATE)


@pytest.mark.parametrize(("visibility", "expected"), [("private", PRIVATE), ("public", PUBLIC)])
def test_each_role_gets_what_the_table_says(api, client, trio, visibility, expected):
    host, ben, cleo = trio
    spectator, removed, suspended = (api.register(username) for username in ("dan", "eva", "finn"))
    party = Party.gather([host, ben, cleo, removed, suspended], bots=["normal"], setup={"visibility": visibility})
    host.delete(f"{party.path}/players/{removed.player['id']}?ban=true").ok
    account_effects.suspend(Player.objects.get(username="finn"))
    code = party.view()["code"]
    values = {"game_id": party.id, "code": code, "seat": 5, "player_id": cleo.player["id"], "username": "ana"}
    bodies = BODIES | {"POST /games/join": {"code": code}, "POST /me/adopt": {"token": api.guest().token}}

    def outcome(person, route):
        method, path = route.format(**values).split()
        query = f"?code={code}" if person is spectator and method == "GET" else ""
        with transaction.atomic():
            if path == "/openapi.json":  # which does not describe itself, so the checking client would reject it
                headers = {"Authorization": f"Bearer {person.token}"} if person.token else {}
                answer = client.get(f"/api/v1{path}", headers=headers)
                found = answer.json().get("code", answer.status_code)
            else:
                answer = person.request(method, path + query, bodies.get(route))
                found = answer.status if answer.status < 400 else answer.refusal
            transaction.set_rollback(True)  # so that every call meets the same scene
        return found

    people = (api, spectator, ben, host, removed, suspended)
    surprises = [
        f"{route} as {role}: {found}, not {wanted}"
        for route, row in expected.items()
        for role, person, wanted in zip(ROLES, people, row, strict=True)
        if (found := outcome(person, route)) != wanted
    ]
    assert not surprises, "\n".join(surprises)
