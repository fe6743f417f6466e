"""What a season or a period counts, and what it gives away."""

from datetime import date

import pytest

from tests.stats.scenes import played
from tests.support.api import PASSWORD
from tests.support.tournaments import Night, decide, show_up, show_up_to_sets
from tournaments.models import Season

SEASON = "/seasons/winter/standings"


@pytest.fixture(autouse=True)
def _winter(db):
    Season.objects.create(slug="winter", name="Winter", first_day=date(2027, 1, 15), last_day=date(2027, 1, 15))


def points(standings):
    return {each["label"]: (each["points"], each["games"]) for each in standings}


def beside_a_guest(api, organiser, trio, clock):
    """The guest wins, and ben loses."""
    guest = api.guest("Wren")
    night = Night(organiser, [guest, *trio[:2]])
    decide(show_up_to_sets(night.seat()[0]), clock, winner=guest, loser=trio[1])
    return night, guest


def test_a_season_has_what_a_tournament_awarded_beside_a_guest_and_no_rating_moves(api, organiser, trio, clock):
    beside_a_guest(api, organiser, trio, clock)

    assert points(api.everything(SEASON)) == {"ana": (1, 1), "ben": (0, 1)}
    assert api.everything("/leaderboard") == []


def test_a_season_has_what_a_table_that_was_called_off_awarded(api, night):
    off, other = night.seat()
    night.organiser.delete(show_up(off, [0, 1]).path).ok
    show_up(other).play_until("finished")

    assert points(api.everything(SEASON)) == points(each for each in night.standings() if each["games"])
    assert len(api.everything(SEASON)) == 6
    assert api.everything("/standings?since=2027-01-16") == api.everything("/standings?until=2027-01-14") == []


def test_tournament_games_and_other_rated_games_add_up_each_once(api, organiser, trio, clock):
    decide(show_up_to_sets(Night(organiser, trio).seat()[0]), clock, winner=trio[0], loser=trio[1])
    played(trio, clock)

    assert points(api.everything(SEASON)) == {"ana": (4, 2), "ben": (1, 2), "cleo": (1, 2)}


def test_a_program_has_no_place_in_a_season_but_those_beside_it_have(api, organiser, trio, clock):
    program = api.register("program", automated=True)
    decide(show_up_to_sets(Night(organiser, [program, *trio[:2]]).seat()[0]), clock, winner=program, loser=trio[1])

    assert points(api.everything(SEASON)) == {"ana": (1, 1), "ben": (0, 1)}


def test_a_guest_who_registers_brings_their_tournament_points(api, organiser, trio, clock):
    night, guest = beside_a_guest(api, organiser, trio, clock)

    guest.patch("/me", {"username": "wren", "password": PASSWORD}).ok

    assert api.everything(SEASON) == night.standings()


def test_a_member_who_signs_in_only_after_winning_as_a_guest_scores_from_the_next_round(api, organiser, trio, clock):
    night, guest = beside_a_guest(api, organiser, trio, clock)

    trio[2].post("/me/adopt", {"token": guest.token}).ok
    night.enter(trio[2])
    assert "cleo" not in points(api.everything(SEASON))

    decide(show_up_to_sets(night.seat()[0]), clock, winner=trio[0], loser=trio[1])
    assert (points(api.everything(SEASON))["cleo"], points(night.standings())["cleo"]) == ((1, 1), (3, 2))


@pytest.fixture(params=["a private game", "a tournament's table"])
def private_game(request, organiser, trio, clock):
    """It ends just after 08:00 UTC on January 15."""
    if request.param == "a private game":
        played(trio, clock)
    else:
        decide(show_up_to_sets(Night(organiser, trio).seat()[0]), clock, winner=trio[0], loser=trio[2])


PERIODS = {
    "since=2027-01-15T08:00:00Z&until=2027-01-15T08:00:02Z": False,
    "since=2027-01-15T00:00:01Z": False,
    "until=2027-01-15T23:59:59Z": False,
    "since=2027-01-15T00:00:00Z&until=2027-01-16T00:00:00Z": True,
    "since=2027-01-15T00:00:00Z&until=2027-01-16T00:00:00Z&tz=Europe/Zagreb": False,
    "since=2027-01-14T23:00:00Z&until=2027-01-15T23:00:00Z&tz=Europe/Zagreb": True,
    "since=2027-01-14&until=2027-01-14&tz=Pacific/Honolulu": True,
    "since=2027-01-14T12:00:00Z&until=2027-01-16T12:00:00Z": True,
    "since=0001-01-01&until=9999-12-31&tz=Pacific/Kiritimati": True,
    "since=0001-01-01T00:00:01Z&until=9999-12-31T23:59:59Z&tz=Pacific/Honolulu": True,
    "": True,
}


def test_a_private_game_counts_for_others_only_in_a_period_that_covers_its_whole_day(api, trio, private_game):
    def counted_for(reader):
        return {period: bool(reader.everything(f"/standings?{period}")) for period in PERIODS}

    assert counted_for(api) == counted_for(api.register("stranger")) == PERIODS
    assert all(counted_for(trio[1]).values())
    assert len(api.everything(SEASON)) == 3
    assert api.everything("/standings?since=9999-12-31T12:00:00Z") == []


def test_a_public_game_counts_in_any_period_that_it_finished_in(api, trio, clock):
    played(trio, clock, setup={"visibility": "public"})

    assert len(api.everything("/standings?since=2027-01-15T08:00:00Z&until=2027-01-15T08:00:02Z")) == 3


@pytest.mark.parametrize("table", ["/leaderboard?", "/standings?since=2027-01-15&", f"{SEASON}?"])
def test_a_search_keeps_each_players_rank_and_finds_no_private_one(api, trio, clock, table):
    played(trio, clock)
    whole = api.everything(table)
    assert len(whole) == 3
    for row in whole:
        assert api.everything(f"{table}limit=1&search=@{row['player']['username'].upper()}") == [row]
    assert api.get(f"{table}search=ben&format=csv").content.count(b"\n") == 2

    trio[1].patch("/me", {"private": True}).ok

    assert api.get(f"{table}search=ben").ok == api.get(f"{table}search=nobody").ok == {"results": [], "next": None}
    assert [row["player"]["username"] for row in trio[1].everything(f"{table}search=ben")] == ["ben"]
