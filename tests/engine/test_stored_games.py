import pytest
from structlog.testing import capture_logs

from games import engine
from games.engine import state_cache
from games.models import Event, Game, formats
from games.rules.commands import Abort
from games.selectors import snapshots
from games.timers import checks
from tests.engine.scenes import TURN_MS, pass_a_card
from tests.support.tables import Party

LATER_FORMAT = formats.FORMAT + 1


@pytest.mark.parametrize("damage", [{"state": "{"}, {"format": LATER_FORMAT}])
def test_one_broken_game_does_not_stop_the_sweep(trio, clock, damage):
    broken = Party.gather(trio).start()
    clock.advance(1)
    sound = Party.gather(trio).start()
    Game.objects.filter(pk=broken.id).update(version=0, **damage)
    clock.advance(TURN_MS)

    with capture_logs() as logs:
        checks.sweep()

    assert sound.view()["hand"]["passes"] == 1
    assert [line["game_id"] for line in logs if line["event"] == "game_stuck"] == [broken.id]


def test_a_state_or_an_event_in_an_unknown_format_is_refused_by_name(trio):
    party = Party.gather(trio)
    Game.objects.update(format=LATER_FORMAT)
    Event.objects.update(format=LATER_FORMAT)

    with pytest.raises(formats.UnknownFormat, match=f"format {LATER_FORMAT}"):
        snapshots.load(party.id)
    with pytest.raises(formats.UnknownFormat, match=f"format {LATER_FORMAT}"):
        snapshots.logged_events(party.id, after=0, through=1)


def test_a_move_leaves_a_game_in_an_unknown_format_untouched(trio):
    party = Party.gather(trio)
    Game.objects.update(version=0, format=LATER_FORMAT)
    before = Game.objects.values().get()

    assert party.do(0, "start").refusal == "unavailable"
    assert Game.objects.values().get() == before


def test_a_command_made_on_an_old_version_is_decided_again_on_the_new(trio):
    party = Party.gather(trio).start()
    old = snapshots.load(party.id)
    pass_a_card(party).ok

    state_cache.delete(party.id)
    state_cache.put(old)
    engine.order(party.id, Abort())

    assert [event["type"] for event in party.events(after=old.state.seq)] == ["card_passed", "game_aborted"]
