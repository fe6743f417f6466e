"""A client that openapi-python-client makes from the published document, used as it comes."""

import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from random import Random
from uuid import uuid4

import pytest

from tests.support.api import Api, over_http
from tests.support.feed import let_read_the_feed_on
from tests.support.sandbox import staged
from tests.support.stack import PROJECT

# The generator reads neither SVG nor NDJSON unless told how. Both are text.
CONFIGURATION = "content_type_overrides: {image/svg+xml: text/plain, application/x-ndjson: text/plain}"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Generates the package `vatra_client`, and fails on any warning."""
    tmp_path = tmp_path_factory.mktemp("generated")
    (tmp_path / "configuration.yml").write_text(CONFIGURATION)
    programs = Path(sys.executable).parent
    command = [programs / "openapi-python-client", "generate", "--path", PROJECT / "docs/openapi.json"]
    command += ["--config=configuration.yml", "--meta=none", "--output-path=vatra_client", "--fail-on-warning"]
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}  # it formats with ruff
    made = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert made.returncode == 0, made.stdout + made.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        yield import_module("vatra_client.models")


def caller(url, token=None):
    """Calls an operation, such as "play.pass_card", and returns what the client parsed."""
    package = import_module("vatra_client")
    options = {"base_url": f"{url}/api/v1", "raise_on_unexpected_status": True, "httpx_args": {"trust_env": False}}
    client = package.AuthenticatedClient(token=token, **options) if token else package.Client(**options)

    def call(operation, *path, status=200, **arguments):
        answer = import_module(f"vatra_client.api.{operation}").sync_detailed(*path, client=client, **arguments)
        assert answer.status_code == status, answer.content
        return answer.parsed

    return call


def next_move(models, view, chance):
    you, action = view.you, models.Action
    if action.SLAM in you.actions:
        return "play.slam", {"body": models.Slam(fire_id=view.hand.fire.id, reaction_ms=250)}
    if action.FIRE in you.actions:
        return "play.call_fire", {}
    if action.PASS in you.actions:
        ranks = [card[:-1] for card in you.cards if card != view.hand.traveling_card.card]
        spare = min(you.passable, key=lambda card: (ranks.count(card[:-1]), chance.random()))
        return "play.pass_card", {"body": models.CardToPass(card=spare)}
    if action.ACCEPT in you.actions:
        return chance.choice(["play.accept", "play.refuse"]), {}
    if action.NAME in you.actions:
        return "play.name_card", {"body": models.CardToName(card="7H")}
    if action.REVEAL in you.actions:
        return "play.reveal", {"body": models.Reveal(all_=True)}
    return None


def all_events(call, game_id, after=0):
    update = call("following.poll_events", game_id, after=after)
    return update.events + (all_events(call, game_id, update.events[-1].seq) if update.more else [])


def test_a_generated_client_plays_a_whole_game(models, stack):
    url, chance = stack.web(), Random(1)
    accounts = [models.NewPlayer(username=name, password="a long password") for name in ("ana", "ben", "cleo")]
    people = [caller(url, caller(url)("players.register", body=each, status=201).token) for each in accounts]
    host, *others = people
    options = models.NewOptions(traveling_card=True, turn_seconds=600, reaction_seconds=30)
    game = host("tables.create_game", body=models.TableSetup(options=options), status=201)
    assert host("tables.start", game.id, status=409).code == "too_few_players"
    assert "<svg" in host("tables.get_qr_code", game.id)
    for person in others:
        terms = person("tables.join_by_code", body=models.Invitation(code=game.code)).terms
        person("tables.agree", game.id, body=models.Consent(revision=terms.revision))

    game = host("tables.start", game.id, idempotency_key="once")
    while game.phase != models.Phase.FINISHED:
        assert game.seq < 5000, "the game does not end"
        for person in people:
            if move := next_move(models, person("tables.get_game", game.id), chance):
                game = person(move[0], game.id, **move[1])
    winner = people[game.punishment.winner]
    if len(game.punishment.revealed) > 1:  # or no penalty was drawn, and it is served already
        game = winner("play.settle", game.id, body=models.Settlement(status=models.SettlementStatus.SERVED))

    assert game.punishment.status is models.PunishmentStatus.SERVED
    assert game.punishment.revealed[-1] == "7H"
    events = all_events(host, game.id)
    assert [event.seq for event in events] == list(range(1, game.seq + 1))
    # Each event became the class of its own type, not merely the first class that fits.
    assert all(type(event).__name__ == f"{event.type_.value.title().replace('_', '')}Event" for event in events)
    assert {models.HandDealtEvent, models.FireCalledEvent, models.HandEndedEvent} <= set(map(type, events))
    assert host("following.list_hands", game.id).results[-1].result.loser == game.punishment.loser
    (record,) = host("histories.list_player_games", accounts[game.punishment.loser].username).results
    assert (record.id, record.outcome) == (game.id, models.Outcome.LOST)
    assert host("histories.get_player_stats", "ana").games == 1
    assert len(host("histories.get_leaderboard").results) == 3
    let_read_the_feed_on(stack, "ana")
    assert models.ExportedGame.from_dict(json.loads(host("histories.export_games"))).id == game.id


def with_new_fields(value):
    if isinstance(value, list):
        return [with_new_fields(each) for each in value]
    if isinstance(value, dict):
        return {name: with_new_fields(each) for name, each in value.items()} | {"mood": {"of": ["later"]}}
    return value


def test_a_generated_client_reads_a_game_of_a_later_release(models, stack):
    party = staged(Api(over_http(stack.web(sandbox=True))), "finished")
    answer = party.people[1].get(f"{party.path}/events").ok
    game, last = answer["game"], answer["events"][-1]
    answer["events"].append({"type": "winked", "seq": last["seq"] + 1, "at": last["at"], "seat": 2})
    answer["emotes"] = [{"seat": 2, "emote": "yawn"}]
    game["you"]["actions"].append("wink")
    game["phase"], game["visibility"], game["abort_reason"] = "judging", "unlisted", "rain"
    game["results"][0]["reason"], game["seats"][0]["bot"] = "sneezed", "expert"
    answer = with_new_fields(answer)

    update = models.Update.from_dict(answer)

    *known, unknown = update.events
    assert all(type(event).__name__ == f"{event.type_.value.title().replace('_', '')}Event" for event in known)
    assert isinstance(unknown, models.UnknownEvent)
    assert (unknown.type_, unknown.seq, unknown["seat"]) == ("winked", last["seq"] + 1, 2)
    view = update.game
    assert models.Action.SETTLE in view.you.actions
    assert [type(action) for action in view.you.actions[-2:]] == [models.Action, str]
    assert view.punishment.status is models.PunishmentStatus.OWED
    assert (view.phase, view.visibility, view.abort_reason) == ("judging", "unlisted", "rain")
    assert (view.results[0].reason, view.seats[0].bot, update.emotes[0].emote) == ("sneezed", "expert", "yawn")
    assert view.you["mood"] == answer["mood"]


def test_a_generated_client_reads_a_feed_entry_and_a_problem_of_a_later_release(models):
    entry = {
        "type": "circle.made",
        "id": str(uuid4()),
        "cursor": 7,
        "timestamp": "2027-01-15T08:00:00.000Z",
        "data": {},
    }
    problem = {"status": 409, "title": "Rain", "detail": "Wait.", "code": "rain", "params": {}}

    (unknown,) = models.FeedPage.from_dict({"results": [entry], "cursor": 7}).results
    reply = models.SocketReply.from_dict({"id": 1, "status": 409, "problem": problem})

    assert (type(unknown), unknown.type_, unknown.cursor) == (models.UnknownFeedEntry, "circle.made", 7)
    assert reply.problem.code == "rain"


def test_a_generated_client_writes_a_move_for_the_socket(models):
    body = models.CardToPass(card="AS").to_dict()

    move = models.SocketMove(op=models.SocketMoveOp.MOVE, id=1, game="g", move=models.SocketMoveMove.PASS, body=body)

    assert move.to_dict() == {"op": "move", "id": 1, "game": "g", "move": "pass", "body": {"card": "AS"}}
