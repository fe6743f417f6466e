import pytest

from tests.support.tables import Party


@pytest.mark.parametrize("traveling_card", [False, True])
def test_friends_play_from_the_lobby_to_a_settled_punishment(trio, traveling_card):
    party = Party.gather(trio, traveling_card=traveling_card).start()

    finished = party.play_until("finished")
    settled = party.do(finished["punishment"]["winner"], "punishment/settle", {"status": "served"}, key="k").ok

    assert settled["punishment"]["status"] == "served"
    assert [event["seq"] for event in party.events()] == list(range(1, settled["seq"] + 1))
    assert [hand["result"] for hand in trio[0].everything(f"{party.path}/hands")] == settled["results"]


def test_a_person_plays_bots_to_the_end(api, clock):
    party = Party.gather([api.guest()], bots=["easy", "hard"]).start()

    while party.view()["phase"] not in ("finished", "aborted"):
        party.step() or clock.run(500)

    assert party.view()["punishment"]["deck"]
