import asyncio
import json

import pytest

from games.live import stream_slots
from games.services.lobby import MAX_UNFINISHED_GAMES
from tests.support.tables import Party
from vatra_service.api.parsing import MAX_BODY_BYTES, MAX_NESTING
from vatra_service.api.problems import Problem
from vatra_service.server.protocol import read_body


def test_a_body_may_fill_the_limit_and_no_more(api):
    body = b'{"display_name": "Ana"}'

    assert api.post("/guests", raw=body.ljust(MAX_BODY_BYTES)).status == 201
    assert api.post("/guests", raw=body.ljust(MAX_BODY_BYTES + 1)).refusal == "too_large"


@pytest.mark.parametrize(
    ("header", "kibibytes_read"), [({"CONTENT_LENGTH": "102400"}, 0), ({"HTTP_TRANSFER_ENCODING": "chunked"}, 17)]
)
def test_reading_stops_as_soon_as_a_body_is_known_to_be_too_large(header, kibibytes_read):
    unread = [b" " * 1024] * 100

    async def receive():
        return {"type": "http.request", "body": unread.pop(), "more_body": bool(unread)}

    assert not asyncio.run(read_body(dict(header), receive, MAX_BODY_BYTES))
    assert 100 - len(unread) == kibibytes_read


@pytest.mark.parametrize(
    ("depth", "refusal"), [(MAX_NESTING, "invalid"), (MAX_NESTING + 1, "malformed"), (8000, "malformed")]
)
def test_json_nested_too_deep_is_refused_before_its_fields_are_looked_at(api, depth, refusal):
    answer = api.post("/guests", raw=b'{"display_name": %b%b}' % (b"[" * (depth - 1), b"]" * (depth - 1)))

    assert answer.refusal == refusal
    assert ("nested" in json.dumps(answer.json)) == (refusal == "malformed")


def test_a_player_with_the_most_unfinished_games_must_leave_one_to_open_or_join_another(trio):
    ana, ben, _ = trio
    own = [ana.post("/games").ok for _ in range(MAX_UNFINISHED_GAMES)]
    invitation = {"code": ben.post("/games").ok["code"]}

    assert ana.post("/games").refusal == "too_many_games"
    assert ana.post("/games/join", invitation).refusal == "too_many_games"
    assert ana.post("/games/join", {"code": own[0]["code"]}).ok["id"] == own[0]["id"]

    ana.post(f"/games/{own[0]['id']}/leave").ok
    ana.post("/games/join", invitation).ok


def test_streams_and_waiting_polls_share_a_players_places(trio):
    ana, ben, _ = trio
    party = Party.gather(trio)
    poll = f"{party.path}/events?after={party.view()['seq']}"
    for _ in range(stream_slots.MOST_FOR_A_PLAYER - 1):
        ana.get(f"{poll}&wait=5").ok
    assert ana.get(f"{party.path}/stream").status == 200

    for refused in (ana.get(f"{party.path}/stream"), ana.get(f"{poll}&wait=5")):
        assert (refused.refusal, refused.headers["Retry-After"]) == ("throttled", "5")
    ana.get(poll).ok
    ben.get(f"{poll}&wait=5").ok


def test_spectators_without_a_token_share_the_places_of_their_address(api, trio):
    party = Party.gather(trio, setup={"visibility": "public"})
    taken = [
        stream_slots.acquire("127.0.0.1", stream_slots.MOST_FOR_AN_ADDRESS)
        for _ in range(stream_slots.MOST_FOR_AN_ADDRESS - 1)
    ]

    assert [api.get(f"{party.path}/stream").status for _ in range(2)] == [200, 429]
    assert trio[0].get(f"{party.path}/stream").status == 200

    stream_slots.release(taken[0])
    assert api.get(f"{party.path}/stream").status == 200


def test_a_refused_follower_takes_no_place():
    only = stream_slots.acquire("ana", most=1)
    with pytest.raises(Problem):
        stream_slots.acquire("ana", most=1)
    stream_slots.release(only)

    assert stream_slots.held == {}
