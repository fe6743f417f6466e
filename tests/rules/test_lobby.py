import pytest
from msgspec.structs import replace

from games.rules import commands as c
from games.rules.events import GameAborted, HostChanged, PlayerJoined
from games.rules.options import BotLevel, Visibility
from games.rules.state import AbortReason
from tests.rules.table import Table, lobby, started, types


def with_options(table, **changes):
    return c.ChangeSetup(replace(table.state.setup, options=replace(table.state.options, **changes)))


def seated(table):
    return {seat.number: seat.player_id or seat.bot for seat in table.state.seats}


def agreed(table):
    return [seat.agreed for seat in table.state.seats]


def test_whoever_opens_a_table_takes_seat_0_as_host_and_has_agreed():
    table = Table()
    assert (seated(table), table.state.host, agreed(table), table.state.revision) == ({0: "p0"}, 0, [True], 1)
    assert types([table.log[0].event]) == ["player_joined"]


def test_a_joiner_takes_the_lowest_free_seat():
    table = lobby(4)
    table.move(2, c.Leave())
    table.move(1, c.Leave())
    assert table.order(c.Join("ana")) == [PlayerJoined(1, "ana", None)]


def test_joining_a_game_one_sits_in_changes_nothing():
    assert lobby(max_players=3).order(c.Join("p1")) == started().order(c.Join("p1")) == []


def test_nobody_joins_after_the_start():
    assert started().order_refusal(c.Join("ana")) == "wrong_phase"


@pytest.mark.parametrize(("seats", "options"), [(13, {}), (4, {"max_players": 4})])
def test_a_full_table_takes_neither_people_nor_bots(seats, options):
    table = lobby(seats, **options)
    assert table.order_refusal(c.Join("ana")) == table.refusal(0, c.AddBot(BotLevel.EASY)) == "table_full"


def test_the_limit_cannot_fall_below_the_seats_taken():
    table = lobby(4)
    assert table.refusal(0, with_options(table, max_players=3)) == "table_too_small"


def test_a_game_needs_three_seats():
    assert lobby(2).refusal(0, c.Start()) == "too_few_players"


def test_everyone_agrees_to_the_punishment_before_the_game():
    table = lobby(2)
    table.order(c.Join("ana"))
    assert table.refusal(0, c.Start()) == "terms_not_agreed"
    assert types(table.move(2, c.Agree(1))) == ["terms_agreed"]
    assert types(table.move(0, c.Start())) == ["game_started", "hand_dealt"]


def test_agreeing_again_is_harmless():
    assert lobby().move(1, c.Agree(1)) == []


@pytest.mark.parametrize("change", [{"terms_id": "other"}, {"visibility": Visibility.PUBLIC}])
def test_a_real_change_raises_the_revision_and_only_the_host_and_bots_still_agree(change):
    table = lobby(bots={2: BotLevel.HARD})
    assert types(table.move(0, c.ChangeSetup(replace(table.state.setup, **change)))) == ["terms_changed"]
    assert (table.state.revision, agreed(table)) == (2, [True, False, True])


def test_setting_the_same_terms_is_no_change():
    table = lobby()
    assert table.move(0, with_options(table)) == []


def test_agreement_is_to_the_current_revision():
    table = lobby()
    table.move(0, with_options(table, turn_seconds=5))
    assert table.refusal(1, c.Agree(1)) == "terms_changed"


def test_joining_counts_as_agreeing_only_to_unchanged_terms():
    table = Table()
    table.move(0, with_options(table, turn_seconds=5))
    table.order(c.Join("ana", agrees_to=1))
    table.order(c.Join("ben", agrees_to=2))
    assert agreed(table) == [True, False, True]


def test_a_redaction_keeps_the_revision_and_the_agreements():
    table = lobby()
    assert types(table.order(c.NoteRedaction())) == ["terms_redacted"]
    assert (table.state.revision, agreed(table)) == (1, [True, True, True])


def test_only_the_host_arranges_the_table_and_only_in_the_lobby():
    waiting, playing = lobby(bots={2: BotLevel.EASY}), started(bots={2: BotLevel.EASY})
    change = with_options(waiting, turn_seconds=5)
    for move in (change, c.AddBot(BotLevel.EASY), c.RemoveBot(2), c.RemovePlayer("p1"), c.Start()):
        assert (waiting.refusal(1, move), playing.refusal(0, move)) == ("not_host", "wrong_phase")


def test_the_host_removes_a_bot_by_its_seat():
    table = lobby(bots={2: BotLevel.EASY})
    assert table.refusal(0, c.RemoveBot(1)) == table.refusal(0, c.RemoveBot(7)) == "not_found"
    table.move(0, c.RemoveBot(2))
    assert seated(table) == {0: "p0", 1: "p1"}


def test_a_removed_player_may_come_back_unless_banned():
    table = lobby()
    assert types(table.move(0, c.RemovePlayer("p1"))) == ["player_left"]
    assert types(table.move(0, c.RemovePlayer("p2", ban=True))) == ["player_left"]
    table.order(c.Join("p1"))
    assert table.order_refusal(c.Join("p2")) == "not_allowed"
    assert seated(table) == {0: "p0", 1: "p1"}


def test_the_host_removes_neither_a_stranger_nor_themselves():
    assert lobby().refusal(0, c.RemovePlayer("ana")) == "not_found"
    assert lobby().refusal(0, c.RemovePlayer("p0")) == "not_allowed"


def test_leaving_a_lobby_frees_the_seat_and_the_player_may_come_back():
    table = lobby()
    table.move(1, c.Leave())
    assert seated(table) == {0: "p0", 2: "p2"}
    table.order(c.Join("p1"))
    assert (seated(table)[1], agreed(table)) == ("p1", [True, False, True])


def test_if_the_host_leaves_the_person_seated_longest_takes_over():
    table = lobby(4, bots={2: BotLevel.EASY})
    table.move(1, c.Leave())
    table.order(c.Join("ana"))
    assert table.move(0, c.Leave())[-1] == HostChanged(3)


def test_the_start_closes_gaps_between_seats():
    table = lobby(5)
    table.move(0, c.Leave())
    table.move(3, c.Leave())
    table.move(1, c.Start())
    assert (seated(table), table.state.host) == ({0: "p1", 1: "p2", 2: "p4"}, 0)


def test_a_lobby_is_aborted_when_its_last_person_leaves():
    assert lobby(2, bots={1: BotLevel.EASY}).move(0, c.Leave())[-1] == GameAborted(AbortReason.ABANDONED)


def test_a_lobby_is_aborted_an_hour_after_its_host_last_changed_it():
    table = Table()
    table.wait(3_000_000)
    table.order(c.Join("ana"))
    assert table.ms_left == 600_000
    table.move(0, c.AddBot(BotLevel.EASY))
    assert table.ms_left == 3_600_000
    assert table.run_out_the_clock() == [GameAborted(AbortReason.IDLE)]
