"""Whether a game is rated is fixed at its first deal."""

import pytest

from games.stats.rebuilding import rebuild
from tests.stats.scenes import about_to_finish, finish
from tests.support.api import PASSWORD
from tests.support.tables import Party


@pytest.mark.parametrize("how", ["signs in", "registers"])
def test_a_guest_who_gets_an_account_after_winning_does_not_make_the_game_rated(api, trio, clock, how):
    guest = api.guest()
    party = about_to_finish([guest, *trio[1:]], clock)

    if how == "signs in":
        trio[0].post("/me/adopt", {"token": guest.token}).ok
        party.people[0] = trio[0]
    else:
        guest.patch("/me", {"username": "wren", "password": PASSWORD}).ok
    finish(party)

    for _ in range(2):
        assert api.everything("/leaderboard") == api.everything("/standings") == []
        rebuild()


def test_a_guest_who_signs_in_before_the_deal_is_rated(api, trio):
    guest = api.guest()
    party = Party.gather([guest, *trio[1:]])
    trio[0].post("/me/adopt", {"token": guest.token}).ok
    party.people[0] = trio[0]

    party.start().play_until("finished")

    assert len(api.everything("/leaderboard")) == 3
