"""A move relies on its token's last check, and the engine notices any revocation since."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import engine
from games.engine import batches
from games.engine.commands import CheckedToken, Command
from games.models import Game
from games.rules import commands as c
from games.rules.state import Phase
from games.services import account_effects, lobby
from players import tokens
from players.models import AccessPolicy, Player, Token
from tests.support.tables import Party
from vatra_service.common.clock import to_datetime


@pytest.fixture
def player(passing, monkeypatch):
    """As in a process that gets no news of the revocations that another makes."""
    monkeypatch.setattr(tokens, "forget_all_of", lambda player_ids: None)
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


def test_a_revoked_token_cannot_tell_a_card_that_has_come_since_from_another(passing, player):
    passing.do(0, "pass", {"card": "QS"}).ok
    tokens.revoke_all(player)
    passing.do(1, "pass", {"card": "AS"}).ok
    passing.do(2, "pass", {"card": "AS"}).ok
    unaware = dict(tokens._last_checked)

    def guess(card):
        tokens._last_checked.update(unaware)
        with CaptureQueriesContext(connection) as queries:
            answer = passing.do(0, "pass", {"card": card})
        return answer.refusal, len(queries)

    assert guess("AS") == guess("KS")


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


@pytest.mark.parametrize("organised", [False, True])
def test_a_revoked_token_starts_no_game(api, trio, monkeypatch, organised):
    monkeypatch.setattr(tokens, "forget_all_of", lambda player_ids: None)
    host = api.register("organiser") if organised else trio[0]
    party = Party.organise(host, trio) if organised else Party.gather(trio)

    host.delete("/tokens/current").ok

    assert host.post(f"{party.path}/start").status == 401
    assert Game.objects.get().phase == "lobby"


def test_a_guests_agreement_follows_the_clubs_policy_at_once_both_ways(api):
    party = Party.gather([api.guest() for _ in range(3)])

    AccessPolicy(members_only=True).save()
    assert party.do(1, "agree", {"revision": 1}).refusal == "members_only"
    AccessPolicy.objects.update(members_only=False)
    assert party.do(1, "agree", {"revision": 1}).status == 200


@pytest.fixture
def day_old_token(passing, clock):
    """Seat 0's, which was last checked a moment before it became a day old."""
    token = Token.objects.filter(player=passing.people[0].player["id"])
    token.update(last_used_at=to_datetime(clock.ms) - timedelta(days=1))
    passing.view(0)
    clock.ms += 1
    return token


def test_a_token_that_has_expired_since_its_last_check_makes_no_move(passing, day_old_token, monkeypatch):
    monkeypatch.setattr(tokens, "UNUSED_LIFETIME", timedelta(days=1))

    assert passing.do(0, "pass", {"card": "QS"}).status == 401


def test_moves_alone_keep_a_token_from_expiring(passing, day_old_token, clock):
    passing.do(0, "pass", {"card": "QS"}).ok

    assert day_old_token.get().last_used_at == to_datetime(clock.ms)


def test_a_replay_shows_former_staff_only_what_they_may_see_now(trio):
    member, staff, later_member = trio
    Player.objects.exclude(pk=staff.player["id"]).update(member=True, private=True)
    Player.objects.filter(pk=staff.player["id"]).update(is_staff=True)
    path = f"/games/{member.post('/games', {'visibility': 'public'}).ok['id']}"
    staff.post(f"{path}/join").ok
    staff.post(f"{path}/agree", {"revision": 1}, key="k").ok
    staff.post(f"{path}/leave").ok
    Player.objects.filter(pk=staff.player["id"]).update(is_staff=False)
    later_member.post(f"{path}/join").ok

    assert staff.post(f"{path}/agree", {"revision": 1}, key="k").content == b""


def test_a_player_can_join_and_move_in_the_batch_that_starts_the_game(api, trio):
    Party.gather(trio)
    newcomer, game_id = api.guest(), str(Game.objects.get().pk)
    player = Player.objects.get(pk=newcomer.player["id"])
    token = CheckedToken(tokens.digest_of(newcomer.token), 0)

    *_, left = batches.attempt(
        [
            lobby.joining(game_id, player, agrees_to=1),
            Command(game_id, c.Start(), trio[0].player["id"]),
            Command(game_id, c.Leave(), str(player.pk), token=token),
        ]
    )

    assert (left.state.phase, left.state.seat(3).left) == (Phase.PASSING, True)
