"""The WebSocket on the embedded server. tests/release has it across processes, at its limits and through faults."""

import pytest
from websockets.exceptions import InvalidStatus
from websockets.frames import Frame, Opcode

from tests.support.moves import sensible_move
from tests.support.playing import deal_a_short_hand, guests
from tests.support.sockets import ROUTES_OF_MOVES, Socket
from tests.support.tables import Party

UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30}


@pytest.fixture
def url(server):
    yield server.url()
    assert "Traceback" not in server.log("web")


@pytest.fixture
def party(url):
    return Party.gather(guests(url, url, url), **UNHURRIED)


def test_a_whole_game_is_played_and_each_viewer_gets_the_events_that_are_theirs(url, party):
    (spectator,), code = guests(url), party.view()["code"]
    viewers = [*party.people, party.people[0].scoped("read"), spectator]
    sockets = [Socket.of(url, viewer) for viewer in viewers]
    for socket in sockets:
        assert socket.ask("follow", game=party.id.upper(), after=0, code=code)["status"] == 200

    def views_at(seq):
        return [each.until(lambda view: view["seq"] >= seq) for each in sockets]

    seq = deal_a_short_hand(party).view()["seq"]
    while (views := views_at(seq))[0]["phase"] != "finished":
        seat, (route, body) = next((seat, move) for seat in range(3) if (move := sensible_move(views[seat])))
        seq = sockets[seat].move(party, ROUTES_OF_MOVES[route], body)["seq"]

    watched = spectator.get(f"{party.path}/events?code={code}").ok["events"]
    assert [socket.events(party) for socket in sockets[:3]] == [party.events(seat) for seat in range(3)]
    assert sockets[3].events(party) == sockets[4].events(party)
    assert sockets[4].events(party)[: len(watched)] == watched
    assert {card for update in sockets[3].updates for card in update["game"]["you"]["cards"]} == set()


def test_a_refusal_is_the_routes_own_and_leaves_the_socket_open(url, party):
    croatian = {"Accept-Language": "hr"}
    with Socket.of(url, party.people[1], additional_headers=croatian) as socket:
        reply = socket.move(party, "start")
        assert (reply["status"], reply["problem"]) == (403, party.do(1, "start", headers=croatian).json)

        for frame, status in (("{", 400), (b"{}", 400), ('"%s"' % ("x" * 20_000), 413)):
            socket.connection.send(frame)
            assert socket.reply(None)["status"] == status
        assert socket.ask("hello")["problem"]["code"] == "out_of_order"
        assert socket.ask("follow", game="ours")["problem"]["errors"][0]["field"] == "game"

        assert socket.move(party, "leave", key="k").keys() == {"id", "status"}  # and they may see the game no more
        assert socket.move(party, "leave", key="k")["replayed"]


def test_hello_comes_first_may_be_tried_again_and_need_not_be_waited_for(url, party):
    with Socket(url) as socket:
        assert socket.move(party, "start")["problem"]["code"] == "out_of_order"
        assert socket.ask("hello", token="wrong")["status"] == 401

        sent = [
            socket.send("hello", token=party.people[0].token),
            socket.send("follow", game=party.id),
            socket.send("move", game=party.id, move="start"),
        ]

        assert [socket.reply(each)["status"] for each in sent] == [200] * 3
        assert socket.until(lambda view: view["phase"] == "passing")


def test_a_spectator_follows_and_cannot_move(url, party):
    with Socket(url) as socket:
        assert socket.ask("hello")["status"] == 200
        refusals = [socket.ask("follow", game=party.id), socket.ask("follow", game="mine"), socket.move(party, "start")]
        assert [each["status"] for each in refusals] == [404, 401, 401]


def test_unfollowing_stops_one_games_updates(url, party):
    other = Party.gather(party.people)
    with Socket.of(url, party.people[0], party.id, other.id) as socket:
        assert socket.ask("unfollow", game=party.id)["status"] == 200
        party.start(), other.start()

        assert socket.until(lambda view: view["phase"] == "passing")["id"] == other.id
        assert socket.events(party) == []


def test_someone_who_is_removed_from_a_private_table_is_told_that_they_follow_it_no_more(url, party):
    with Socket.of(url, party.people[1], party.id) as socket:
        party.people[0].delete(f"{party.path}/players/{party.people[1].player['id']}").ok

        while not socket.notices:
            socket.listen()

        assert (socket.notices[0]["unfollowed"], socket.notices[0]["problem"]["code"]) == (party.id, "not_found")


def test_a_socket_ends_with_its_token_and_no_other(url, party):
    program = party.people[0].scoped("play")
    with Socket.of(url, program) as ending, Socket.of(url, party.people[0], party.id) as staying:
        token_id = next(each["id"] for each in party.people[0].everything("/me/tokens") if each["scope"])

        party.people[0].delete(f"/me/tokens/{token_id}").ok

        assert ending.closing() == (4401, "not_authenticated")
        assert staying.move(party, "start")["status"] == 200


def test_mine_opens_with_each_unfinished_game_and_takes_in_and_lets_go_by_itself(url, party):
    ana, ben, _ = party.people
    Party.gather([ben]).do(0, "leave").ok
    with Socket.of(url, ben, "mine") as socket:
        organised, joined = Party.organise(ben, [ana]), Party.gather([ana, ben])
        socket.until(lambda view: view["id"] == organised.id and view["seq"] == 3)
        socket.until(lambda view: view["id"] == joined.id and view["seq"] == 3)
        ana.delete(f"{joined.path}/players/{ben.player['id']}").ok
        assert socket.until(lambda view: view["id"] == joined.id and view["seq"] == 4)["code"] is None
        joined.do(0, "bots").ok
        party.start()
        socket.until(lambda view: view["phase"] == "passing")

        assert {update["game"]["id"] for update in socket.updates} == {party.id, organised.id, joined.id}
        assert socket.events(organised) == organised.events()
        assert socket.events(joined) == joined.events()[1:4]
        assert socket.events(party) == party.events(1, after=5)


def test_a_page_from_another_origin_is_refused(url):
    with pytest.raises(InvalidStatus) as refused:
        Socket(url, origin="https://elsewhere.example")

    assert b"VATRA_CORS_ORIGINS" in refused.value.response.body
    with Socket(url, origin=url) as socket:
        assert socket.ask("hello")["status"] == 200


@pytest.mark.parametrize("then", [[], [Frame(Opcode.TEXT, b"\xff")], [Frame(Opcode.CLOSE, b"\x03\xef")]])
def test_text_that_is_not_utf_8_closes_the_socket_and_is_no_error_of_ours(server, url, then):
    frames = [Frame(Opcode.TEXT, b"\xc4", fin=False), Frame(Opcode.CONT, b"a"), *then]
    with Socket(url) as socket:
        socket.connection.socket.sendall(b"".join(frame.serialize(mask=True) for frame in frames))

        assert socket.closing()[0] == 1007
    assert "unhandled_error" not in server.log("web")
