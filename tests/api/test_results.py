"""A result says the same in the game, in its events and in its ended hands."""

import pytest

from games.models import Statistics
from games.stats.rebuilding import rebuild
from tests.engine.scenes import dealt_sets


def as_told_everywhere(party):
    (ended,) = (event for event in party.events() if event["type"] == "hand_ended")
    (hand,), (result,) = party.people[0].everything(f"{party.path}/hands"), party.view()["results"]
    assert result == hand["result"] == {name: ended[name] for name in result}
    return result


@pytest.mark.parametrize(
    ("reactions", "by_chance"),
    [([250, 250], True), ([250, 251], False), ([], True), ([250], False)],
    ids=["equally slow", "one slower", "both missed", "one missed"],
)
def test_a_result_says_whether_chance_broke_a_tie(trio, clock, reactions, by_chance):
    party = dealt_sets(trio)
    party.do(0, "fire").ok
    clock.advance(300)
    for seat, ms in enumerate(reactions, start=1):
        party.slam(seat, reaction_ms=ms).ok
    clock.run(6000)

    assert as_told_everywhere(party)["by_chance"] is by_chance
    assert not party.view()["punishment"]["by_chance"]


def test_a_report_under_100_ms_is_implausible_whatever_it_counts_as(trio, clock):
    party = dealt_sets(trio)
    party.do(0, "fire").ok
    clock.advance(500)
    party.slam(1, reaction_ms=99).ok
    party.slam(2, reaction_ms=100).ok
    party.play_until("finished")

    reactions = as_told_everywhere(party)["reactions"]
    assert [(each["ms"], each["implausible"]) for each in reactions] == [(200, True), (200, False)]
    for _ in range(2):
        marked = Statistics.objects.filter(with_bots=True).values_list("player__username", "implausible_reactions")
        assert dict(marked) == {"ana": 0, "ben": 1, "cleo": 0}
        rebuild()
