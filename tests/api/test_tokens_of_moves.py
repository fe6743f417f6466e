"""A move in play relies on its token's last check, and the engine notices any revocation since."""

import pytest

from games import engine
from games.models import Game
from games.services import account_effects
from players import tokens
from players.models import Player


@pytest.fixture
def player(passing):
    passing.view(0)  # which checks the token
    return Player.objects.get(pk=passing.people[0].player["id"])


@pytest.mark.parametrize(("move", "body"), [("pass", {"card": "QS"}), ("fire", {}), ("accept", {}), ("pass", {})])
@pytest.mark.parametrize(
    ("end", "refusal"),
    [
        (tokens.revoke_all, "not_authenticated"),
        (account_effects.erase, "not_authenticated"),
        (account_effects.suspend, "account_suspended"),
    ],
)
def test_a_token_that_has_ended_makes_no_move_and_learns_nothing(passing, player, end, refusal, move, body):
    end(player)
    seq = Game.objects.get().seq

    assert passing.do(0, move, body).refusal == refusal
    assert Game.objects.get().seq == seq


def test_a_revoked_token_gets_no_replay(passing, player):
    passing.do(0, "pass", {"card": "QS"}, key="k").ok
    tokens.revoke_all(player)

    assert passing.do(0, "pass", {"card": "QS"}, key="k").status == 401


def test_a_revoked_token_cannot_go_on_using_up_its_players_rate_with_bodies_that_reach_no_engine(passing, player):
    tokens.revoke_all(player)

    assert [passing.people[0].post(f"{passing.path}/pass", raw=b"{").status for _ in range(2)] == [400, 401]


@pytest.mark.parametrize("move", ["pass", "leave"])
def test_a_move_is_made_though_another_token_of_its_player_is_revoked_just_before(passing, player, monkeypatch, move):
    submit = engine.submit
    monkeypatch.setattr(engine, "submit", lambda command: tokens.revoke(player, "another's") or submit(command))

    assert passing.do(0, move, {"card": "QS"} if move == "pass" else {}).status < 300
