"""schemathesis makes up requests for every operation, and they are aimed at real games so as to get past 404."""

import json
from collections import defaultdict
from contextlib import ExitStack, suppress
from copy import deepcopy
from random import Random

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from games.api.inputs import TableSetup
from tests.support.api import PASSWORD, Api, over_http
from tests.support.circles import Group, id_of
from tests.support.contract import without_additions
from tests.support.feed import let_read_the_feed_on
from tests.support.providers import served_for
from tests.support.routes import every_route
from tests.support.stack import PROJECT
from tests.support.tables import Party
from tests.support.tournaments import Night

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = {GenerationMode.NEGATIVE: 7, GenerationMode.POSITIVE: 11}
MAKE_A_SEASON = "Season.objects.create(slug='winter', name='Winter', first_day='2027-01-01', last_day='2027-03-31')"
LONGEST_WAIT = 0.05
SPOILS_THE_ACCOUNT = ("sign_out", "erase_me", "update_me")
# The action that each move's own game waits for. Slams are sent first, while the race is still open.
MOVES = {
    "slam": "slam",
    "settle": "settle",
    "reveal": "reveal",
    "name_card": "name",
    "call_fire": "fire",
    "refuse": "refuse",
    "accept": "accept",
    "pass_card": "pass",
}
LAST = ("remove_bot", "remove_player", "update_game", "start", "leave", "call_off")


class Scene:
    """A game in which one of the people may do `action`, and that person."""

    def __init__(self, people, action):
        self._open(people, action)
        games = 1
        while not (able := self._able_to(action)):
            if not self.party.step():  # a set was dealt, so the game ended without a pass
                games += 1
                assert games < 10, f"nobody can ever {action}"
                self._open(people, action)
        self.person, self.view = able[0]

    def _open(self, people, action):
        options = {"turn_seconds": 600, "reaction_seconds": 30, "traveling_card": action in ("accept", "refuse")}
        self.party = Party.gather(people, ["normal"] if action == "start" else [], {"visibility": "public"}, **options)
        if action != "start":
            self.party.start()

    def _able_to(self, action):
        views = [(person, person.get(self.party.path).ok) for person in self.party.people]
        return [(person, view) for person, view in views if action in view["you"]["actions"]]

    def aim(self, case, plausibly, school):
        """Puts real ids in the path. If `plausibly`, also fills in what no fuzzer could guess."""
        view = self.view
        real = {"game_id": view["id"], "code": view["code"], "username": "ana", "revision": view["terms"]["revision"]}
        real |= {"seat": 3, "player_id": self.party.people[2].player["id"], "plan": "traditional", "slug": "winter"}
        real |= {"card": (view["you"]["passable"] or ["7H"])[0]}
        if view["phase"] == "reacting":
            real["fire_id"] = view["hand"]["fire"]["id"]
        if case.path.startswith("/tournaments"):
            night = Night(self.person, self.party.people)
            real |= {"tournament_id": night.id, "code": night.code}
        if case.path.startswith("/circles"):
            real |= self._in_a_circle(case.path)
        if case.path.startswith(("/oidc/", "/me/linked-accounts")):
            real |= self._at_the_provider(school)
        if "{token_id}" in case.path:
            real["token_id"] = self.person.post("/me/tokens", {"name": "Spare", "scope": "read"}).ok["id"]
        case.path_parameters = {name: real[name] for name in case.path_parameters or {}}
        if plausibly:
            case.headers.pop("Idempotency-Key", None)
            unguessable = ("cursor", "phase", "since", "until", "opponent", "tz", "code")
            case.query = {name: value for name, value in (case.query or {}).items() if name not in unguessable}
            if isinstance(case.body, dict) and case.path != "/players":
                real |= {"token": self.person.guest().token} if case.path == "/me/adopt" else {}
                case.body = {name: real.get(name, value) for name, value in case.body.items()}
            if case.method == "PATCH" and case.path.startswith("/games") and isinstance(case.body, dict):
                case.body = {name: value for name, value in case.body.items() if name not in TableSetup.ON_OPENING}
            if case.path == "/tokens":  # its fields are optional, but not in any mixture
                case.body = {"username": "ana", "password": PASSWORD}
            if case.path == "/me/linked-accounts":
                case.body = {"proof": real["proof"], "current_password": PASSWORD}
            if case.path == "/circles/join":
                case.body = {"code": real["code"]}
            if case.path == "/circles/invitation":
                case.query = {"code": real["code"]}

    def _at_the_provider(self, school):
        subject = self.person.player["username"]
        school.link(self.person, subject, current_password=PASSWORD).ok
        real = {"provider": str(school.row.pk), "provider_id": str(school.row.pk), "current_password": PASSWORD}
        real |= {"proof": school.proof(self.person, subject), "iss": school.issuer}
        return real | school.answer_to(school.begin(self.person), subject)

    def _in_a_circle(self, path):
        """A new one each time, as a request may delete it. The last goes, to stay under a player's cap."""
        for earlier in self.person.everything("/circles"):
            self.person.post(f"/circles/{earlier['id']}/leave").ok
        group = Group(self.person)
        players = [id_of(self.person), group.add("Granny"), group.add("Grandpa")]
        real = {"circle_id": group.id, "code": group.code, "players": players, "player_id": players[1]}
        real |= {"winner": players[0], "loser": players[1], "score_id": group.score(*players).ok["id"]}
        if "/bans/" in path:
            self.person.delete(f"{group.path}/members/{players[1]}?ban=true").ok
        return real | {"from_game": self.party.id}


def shorten_the_wait(case):
    waits = (case.query or {}).get("wait")
    with suppress(TypeError, ValueError, IndexError, OverflowError):
        if float(waits[-1] if isinstance(waits, list) else waits) > LONGEST_WAIT:
            case.query["wait"] = LONGEST_WAIT


def hang_up_after_one_update(response, **_):
    if response.headers.get("Content-Type", "").startswith("text/event-stream"):
        lines = []
        for line in response.iter_lines(chunk_size=None):
            lines.append(line)
            if line.startswith((b"data:", b":")):
                break
        response.close()
        response._content = b"\n".join(lines) + b"\n\n"


def name_of(operation):
    return operation.definition.raw["operationId"]


def in_order(schema):
    operations = {name_of(each.ok()): each.ok() for each in schema.exclude(tag="Sandbox").get_all_operations()}
    return [operations[name] for name in (*MOVES, *(name for name in operations if name not in (*MOVES, *LAST)), *LAST)]


def made_up(operation, mode):
    cases = []

    @seed(1)
    @settings(
        max_examples=EXAMPLES[mode],
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    with suppress(Unsatisfiable):  # an operation that takes nothing cannot be sent anything wrong
        collect()
    return cases


@pytest.fixture(scope="module")
def cases():
    """Made once for both databases, as making them takes longer than sending them."""
    schema = schemathesis.openapi.from_dict(without_additions(json.loads((PROJECT / "docs/openapi.json").read_text())))
    schema.config.generation.update(with_security_parameters=False)
    batches = [made_up(operation, mode) for operation in in_order(schema) for mode in EXAMPLES]
    return [numbered for batch in batches for numbered in enumerate(batch)]


def copy_of(case):
    parts = {name: deepcopy(getattr(case, name)) for name in ("path_parameters", "query", "headers", "media_type")}
    return case.operation.Case(body=case.body, **parts)


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.needs("postgres"))])
def test_no_request_gets_a_server_error_or_an_undocumented_answer(cases, stack, database, request):
    stack.env["VATRA_THROTTLE"] = "off"  # three people send every request, and a 429 would test nothing
    if database == "postgresql":
        stack.postgres()
    url = stack.web()
    api = Api(over_http(url))
    request.addfinalizer((running := ExitStack()).close)
    school = running.enter_context(served_for(stack))
    stack.manage("shell", "--command", MAKE_A_SEASON, check=True)
    people = [api.register(username) for username in ("ana", "ben", "cleo")]
    let_read_the_feed_on(stack, "ana", "ben", "cleo")
    scenes = {name: Scene(people, "start") for name in ("agree", "add_bot", "join_by_code", "join_game", *LAST)}
    scenes |= {name: Scene(people, action) for name, action in reversed(MOVES.items())}
    scenes["rematch"] = scenes["settle"]
    # A move's game is open to other operations only once that move has had its go.
    shared, chance = [scenes["agree"]], Random(1)
    session = requests.Session()
    session.trust_env = False
    session.hooks["response"].append(hang_up_after_one_update)
    statuses = defaultdict(set)

    for number, original in cases:
        case, name, plausibly = copy_of(original), name_of(original.operation), number % 2 == 0
        scene = scenes[name] if plausibly and name in scenes else chance.choice(shared)
        if name in MOVES and scene not in shared:
            shared.append(scene)
        if number != 5:  # one in each batch keeps the path that was made up
            scene.aim(case, plausibly, school)
        shorten_the_wait(case)
        person = api.guest() if name in SPOILS_THE_ACCOUNT else scene.person
        credentials = {"Authorization": f"Bearer {person.token}"}
        response = case.call(f"{url}/api/v1", session, credentials, timeout=10)
        case.validate_response(response, checks=CHECKS)
        statuses[name].add(response.status_code)

    assert [person.get("/me").status for person in people] == [200] * 3
    assert len(statuses) == len(every_route())
    # Resuming gets as far as the rules, but nobody here has been away long enough to need it.
    assert 409 in statuses.pop("resume")
    assert 426 in statuses.pop("open_socket")  # this client cannot upgrade
    assert {name: seen for name, seen in statuses.items() if min(seen) >= 300} == {}, "these never succeeded"
    assert "request_failed" not in stack.log("web")
