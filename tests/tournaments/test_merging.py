"""A child has entered both as a guest and with her card, and then makes the two one."""

import pytest

from games import engine
from games.rules.commands import Abort
from games.rules.evolve import replay
from games.selectors import snapshots
from tests.support.circles import Group
from tests.support.tables import Party
from tests.support.tournaments import Night, decide, show_up, show_up_to_sets
from tournaments import seating


@pytest.fixture
def guest(api):
    return api.guest("Wren")


@pytest.fixture
def wren(api):
    return api.register("wren", display_name="Wren")


@pytest.fixture
def apart(monkeypatch, organiser, people, guest, wren):
    """The first four sit together, and so do the rest."""
    monkeypatch.setattr(seating, "seat", lambda count, *_: [[0, 1, 2, 3], [*range(4, count)]])
    return Night(organiser, [guest, *people[:3], wren, *people[3:6]], table_size=4)


def merge(player, guest):
    return player.post("/me/adopt", {"token": guest.token})


def row(night, player):
    (found,) = [each for each in night.standings() if each["label"].startswith("Wren")]
    assert (found["player"]["id"], found["label"]) == (player.player["id"], "Wren")
    return found["games"], found["points"]


def agree(party, people):
    return show_up(party, [party.people.index(each) for each in people])


def test_two_entries_become_one_that_has_agreed(organiser, guest, wren):
    night = Night(organiser, [guest])
    wren.post("/tournaments/join", {"code": night.code}).ok

    merge(wren, guest).ok

    assert [(each["label"], each["agreed"], each["guest"]) for each in night.view()["entrants"]] == [
        ("Wren", True, False)
    ]


@pytest.mark.parametrize("there", ["guest", "wren"])
def test_her_double_at_the_same_table_holds_it_up_no_longer(organiser, people, guest, wren, there):
    night = Night(organiser, [guest, wren, *people[:2]])
    (party,) = night.seat()
    agree(party, [{"guest": guest, "wren": wren}[there], *people[:2]])

    merge(wren, guest).ok

    game = wren.get(party.path).ok
    assert (game["phase"], len(game["seats"]), len(game["you"]["cards"]) >= 4) == ("passing", 3, True)
    assert wren.get(night.path).ok["you"]["game"] == party.id
    assert [each["present"] for each in night.view()["tables"][0]["players"]] == [True] * 3
    state = snapshots.load(party.id).state
    assert replay(snapshots.logged_events(party.id, 0, state.seq)) == state


def test_she_stays_at_the_table_to_which_she_has_come(apart, guest, wren):
    hers, doubles = apart.seat()
    show_up(hers, [0]), show_up(doubles, [1, 2, 3])

    merge(wren, guest).ok

    assert wren.get(apart.path).ok["you"]["game"] == hers.id
    assert [(each["phase"], len(each["players"])) for each in apart.view()["tables"]] == [("lobby", 4), ("passing", 3)]


def test_a_game_that_she_plays_as_a_guest_counts_for_her(apart, guest, wren, clock):
    hers, doubles = apart.seat()
    show_up_to_sets(hers), show_up(doubles, [1, 2, 3])

    merge(wren, guest).ok
    hers.people[0] = wren
    decide(hers, clock, wren, hers.people[1])

    assert (row(apart, wren), apart.view()["tables"][1]["phase"]) == ((1, 2), "passing")


def test_she_keeps_her_points_from_a_table_that_started_without_her_double(organiser, people, guest, wren):
    night = Night(organiser, [guest, wren, *people[:2]])
    (party,) = night.seat()
    organiser.post(f"{agree(party, [guest, *people[:2]]).path}/start").ok
    engine.order(party.id, Abort())

    merge(wren, guest).ok

    assert row(night, wren) == (1, 1)


def test_of_two_games_in_one_round_the_accounts_counts_even_if_it_was_lost(apart, guest, wren, clock):
    won, lost = map(show_up_to_sets, apart.seat())
    decide(won, clock, guest, won.people[1]), decide(lost, clock, lost.people[1], wren)

    merge(wren, guest).ok

    assert row(apart, wren) == (1, 0)


def test_only_one_guests_results_can_be_brought_along(api, organiser, people, wren, clock):
    night = Night(organiser, people[:2])
    for _ in range(2):
        night.enter(guest := api.guest("Wren"))
        decide(show_up_to_sets(*night.seat()), clock, guest, people[0])
        merge(wren, guest).ok
        wren.post(f"{night.path}/leave").ok

    assert row(night, wren) == (1, 2)


def test_two_who_played_in_one_game_stay_two_and_nothing_changes(organiser, people, guest, wren, unchanged):
    night = Night(organiser, [guest, wren, *people[:2]])
    night.play_a_round()
    night.seat()

    with unchanged():
        assert merge(wren, guest).refusal == "shared_a_game"


@pytest.mark.parametrize("banned", ["guest", "wren"])
def test_a_ban_on_either_holds(apart, organiser, guest, wren, banned):
    apart.seat()
    double = guest if banned == "guest" else wren
    organiser.delete(f"{apart.path}/players/{double.player['id']}").ok

    merge(wren, guest).ok

    you = wren.get(apart.path).ok["you"]
    assert (you["banned"], you["left"], you["game"]) == (True, True, None)


def test_a_game_that_starts_as_her_double_leaves_it_counts_in_her_season(api, organiser, people, guest, wren):
    night = Night(organiser, [guest, wren, *people[:2]])
    (party,) = night.seat()
    agree(party, [guest, *people[:2]])

    merge(wren, guest).ok
    seats = wren.get(party.path).ok["seats"]
    Party([night.people[seat["player_id"]] for seat in seats], party.id).play_until("finished")

    assert [each["games"] for each in api.everything("/standings") if each["label"] == "Wren"] == [1]


@pytest.mark.parametrize("still_playing", [False, True])
def test_a_round_that_she_played_twice_counts_once_in_the_circle(
    monkeypatch, organiser, people, guest, wren, clock, still_playing
):
    monkeypatch.setattr(seating, "seat", lambda *_: [[0, 1, 2], [3, 4, 5]])
    entrants = [guest, *people[:2], wren, *people[2:4]]
    group = Group(organiser, entrants)
    night = Night(organiser, entrants, circle=group.id, table_size=3)
    doubles, hers = map(show_up_to_sets, night.seat())
    decide(hers, clock, hers.people[1], hers.people[2])

    if still_playing:
        merge(wren, guest).ok
        doubles.people[0] = wren
    decide(doubles, clock, doubles.people[0], doubles.people[2])
    if not still_playing:
        merge(wren, guest).ok

    assert row(night, wren) == (1, 1)
    assert {each["player"]["id"]: each["points"] for each in group.standings() if each["games"]} == night.points()
