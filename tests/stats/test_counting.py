from games import engine
from games.rules.commands import Abort, ReopenPunishment
from games.stats.ledger import save_appearances
from games.stats.rebuilding import rebuild
from tests.engine.scenes import CLOSES_MS, dealt_sets, fired, pass_a_card
from tests.stats import reckoning as r
from tests.stats.scenes import about_to_finish, played
from tests.support.api import PASSWORD
from tests.support.tables import Party


def stats(person, *names):
    figures = person.get(f"/players/{person.player['username']}/stats").ok
    return tuple(figures[name] for name in names)


def assert_all_add_up(api, people):
    games, counted = r.read_games(api, "finish"), r.stored_figures()
    assert games
    for person in people:
        expected = r.totals(games, person.player["id"])
        assert dict(zip(expected, stats(person, *expected), strict=True)) == expected
    rebuild()
    assert r.stored_figures() == counted


def test_a_newcomer_has_zeros_and_nulls(api, trio):
    assert api.get("/players/ANA/stats").ok == r.totals([], None) | {"rating": None, "rank": None}


def test_the_winner_is_rated_above_everyone_and_the_loser_below(api, trio, clock):
    played(trio, clock)

    assert [each["player"]["username"] for each in api.everything("/leaderboard")] == ["ana", "ben", "cleo"]


def test_a_second_fire_call_and_a_missed_slam_are_not_reactions(trio, clock):
    party, _ = fired(trio)
    clock.advance(50)
    party.do(1, "fire").ok
    clock.run(CLOSES_MS)
    party.play_until("finished")

    assert [stats(person, "fires", "losses", "best_reaction_ms", "mean_reaction_ms") for person in trio] == [
        (1, 0, None, None),
        (0, 0, None, None),
        (0, 1, None, None),
    ]


def test_a_void_hand_counts_with_its_passes(api, trio):
    party = dealt_sets(trio, pause_seconds=0)
    for _ in range(120):
        pass_a_card(party).ok
    party.do(0, "resume")  # any command ends a pause that is over
    party.play_until("finished")

    assert [stats(person, "hands") for person in trio] == [(2,)] * 3
    assert_all_add_up(api, trio)


def test_a_refused_offer_is_not_a_pass(api, trio):
    party = Party.gather(trio, traveling_card=True).start()
    party.play_until("finished")

    assert any(row["refused"] for hand in trio[0].everything(f"{party.path}/hands") for row in hand["passes"])
    assert_all_add_up(api, trio)


def test_a_game_that_stops_early_counts_its_ended_hands(api, trio, clock):
    party, slam = fired(trio, losses_to_end=3)
    for seat in (1, 2):
        clock.advance(100)
        party.do(seat, "slam", slam).ok
    clock.run(4000)
    pass_a_card(party).ok
    for seat in range(3):
        party.do(seat, "leave").ok
    clock.run(3_600_000)

    assert [stats(person, "games", "hands", "passes") for person in trio] == [(1, 1, 0)] * 3
    assert_all_add_up(api, trio)


def test_an_aborted_game_counts_for_nobody(trio, clock):
    party = about_to_finish(trio, clock)
    engine.order(party.id, Abort())
    rebuild()

    assert not any(r.stored_figures().values())
    assert trio[0].everything("/players/ana/games") == []


def test_settling_and_reopening_count_nothing_again(trio, clock):
    party = played(trio, clock)
    counted = r.stored_figures()

    party.do(0, "punishment/settle", {"status": "forgiven"}).ok
    engine.order(party.id, ReopenPunishment())
    party.do(0, "punishment/settle", {"status": "served"}).ok

    assert r.stored_figures() == counted


def listed_as(person):
    path = f"/players/{person.player['username']}/punishments"
    return [status for status in ("owed", "served", "forgiven") if person.everything(f"{path}?status={status}")]


def test_the_status_filter_follows_settling_and_reopening(trio, clock):
    party = played(trio, clock)
    assert list(map(listed_as, trio)) == [["owed"], [], ["owed"]]

    party.do(0, "punishment/settle", {"status": "forgiven"}).ok
    assert list(map(listed_as, trio)) == [["forgiven"], [], ["forgiven"]]

    engine.order(party.id, ReopenPunishment())
    assert list(map(listed_as, trio)) == [["owed"], [], ["owed"]]


def test_a_punishment_settled_during_a_rebuild_stays_settled(trio, clock, monkeypatch):
    party = played(trio, clock)

    def settle_first(appearances):
        party.do(0, "punishment/settle", {"status": "served"}).ok
        save_appearances(appearances)

    monkeypatch.setattr("games.stats.rebuilding.save_appearances", settle_first)
    rebuild()

    assert list(map(listed_as, trio)) == [["served"], [], ["served"]]


def test_a_guest_who_registers_keeps_their_games_and_is_rated_from_then_on(api, trio, clock):
    guest = api.guest()
    played([guest, *trio[1:]], clock)
    guest.player = guest.patch("/me", {"username": "dora", "password": PASSWORD}).ok
    assert stats(guest, "games", "rating") == (1, None)

    played([guest, *trio[1:]], clock)

    assert_all_add_up(api, [guest, *trio])
    assert [each["games"] for each in api.everything("/leaderboard")] == [1, 1, 1]


def test_an_erased_player_leaves_the_leaderboard_and_others_histories_stay_whole(api, trio, clock):
    played(trio, clock)
    trio[0].post("/me/erase", {"password": PASSWORD}).ok

    (game,) = trio[1].everything("/players/ben/games")
    assert game["punishment"]["winner"]["username"] is None
    assert [(each["rank"], each["player"]["username"]) for each in api.everything("/leaderboard")] == [
        (1, "ben"),
        (2, "cleo"),
    ]
    assert_all_add_up(api, trio[1:])
