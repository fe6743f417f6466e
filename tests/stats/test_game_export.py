"""The export of all games, through the API, the command, the admin and the example that reads it."""

import json
import runpy
import sys

import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import engine
from games.management.demo_club import Club
from games.models import Game, Strike, Terms, formats
from games.rules import commands as c
from games.rules import hands
from games.services import moderation
from games.stats import game_export
from players.models import Player
from tests.stats.scenes import about_to_finish, played
from tests.support.admin import Operator
from tests.support.api import PASSWORD
from tests.support.circles import Group, id_of
from tests.support.feed import let_read_the_feed
from tests.support.stack import PROJECT
from tests.support.tables import Party

PATH, LIST, BUTTON = "/exports/games", "/admin/games/game/", "Export all finished games"
DAY_MS = 86_400_000


@pytest.fixture
def analyst(api):
    account = api.register("analyst")
    let_read_the_feed("analyst")
    return account.scoped("feed")


@pytest.fixture
def printed(capsysbinary):
    def run(*arguments):
        call_command("export_games", *arguments, verbosity=0)
        return capsysbinary.readouterr().out

    return run


def exported(analyst, query=""):
    answer = analyst.get(PATH + query)
    assert answer.status == 200, answer.content
    return [json.loads(line) for line in answer.content.splitlines()]


def ids(games):
    return [game["id"] for game in games]


def test_each_line_says_what_the_games_own_routes_say(api, analyst, monkeypatch):
    monkeypatch.setattr(game_export, "GAMES_IN_A_BATCH", 3)
    club = Club(seed=1)
    club.TABLE_SIZES = (2, 3, 4)
    club.enrol(5, PASSWORD)
    club.play_a_month(8, lambda: None)

    games = exported(analyst)

    assert len(games) == 8
    assert [game["finished_at"] for game in games] == sorted(game["finished_at"] for game in games)
    assert {game["visibility"] for game in games} == {"public", "private"}
    assert sum(bool(hand["passes"]) for game in games for hand in game["hands"]) > 1
    for game in games:
        path, code = f"/games/{game['id']}", Game.objects.get(pk=game["id"]).code
        view = api.get(f"{path}?code={code}").ok
        shared = game.keys() & view.keys() - {"punishment"}
        assert shared >= {"options", "terms", "seats", "created_at", "finished_at"}
        assert {name: game[name] for name in shared} == {name: view[name] for name in shared}
        assert game["hands"] == api.everything(f"{path}/hands?code={code}")
        assert [hand["result"] for hand in game["hands"]] == view["results"]
        drawn, record = view["punishment"], game["punishment"]
        assert (game["winner"], game["loser"]) == (drawn["winner"], drawn["loser"])
        assert {item["suit"]: item["count"] for item in record["items"]} == drawn["tally"]
        assert (record["named"], record["status"]) == (drawn["named"], drawn["status"])


def test_games_that_are_in_play_being_drawn_aborted_or_played_with_real_cards_are_left_out(analyst, trio, clock):
    Party.gather(trio)
    Party.gather(trio).start()
    engine.order(Party.gather(trio).start().id, c.Abort())
    about_to_finish(trio, clock)
    Group(trio[0], trio).score(*map(id_of, trio)).ok

    assert analyst.get(PATH).content == b""
    assert [played(trio, clock).id] == ids(exported(analyst))


def test_a_void_hand_is_there_and_one_that_was_cut_short_is_not(analyst, trio, clock, monkeypatch):
    monkeypatch.setattr(hands, "VOID_AFTER_PASSES_PER_SEAT", 1)
    party = Party.gather(trio, losses_to_end=2, turn_seconds=1, pause_seconds=0)
    party.deal("AS AH AD AC / KS KH QD QC / KD KC QS QH").do(0, "fire").ok
    while party.view()["hand"]["number"] < 3:
        clock.run(500)
    for seat in range(3):
        party.do(seat, "leave").ok
    clock.run(120_000)

    (game,) = exported(analyst)

    assert Game.objects.get().hands.count() == 3
    assert [(hand["number"], hand["void_reason"]) for hand in game["hands"]] == [(1, None), (2, "blocked")]


def test_it_has_no_code_reference_or_token_and_nothing_that_was_erased_or_redacted(analyst, trio, clock):
    penalties = {"spades": "Lick the floor", "hearts": "Sing", "diamonds": "Dance", "clubs": "Hop"}
    party = played(trio, clock, setup={"penalties": penalties, "reference": "channel-7"})
    secrets = [party.view()["code"], "channel-7", *(person.token for person in trio)]
    before = analyst.get(PATH).content.decode()

    moderation.replace_penalty(Terms.objects.get(games=party.id), "Lick the floor", "Bow")
    trio[1].post("/me/erase", {"password": PASSWORD}).ok

    after = analyst.get(PATH).content.decode()
    assert [each for each in secrets if each in before] == []
    assert [each for each in ('"ben"', "Lick") if each in before and each not in after] == ['"ben"', "Lick"]
    assert json.loads(after)["seats"][1]["display_name"] == "Former player"


def test_a_struck_game_is_marked_for_as_long_as_it_is_struck(analyst, trio, clock):
    struck, lifted, _ = (played(trio, clock) for _ in range(3))
    Strike.objects.bulk_create([Strike(game_id=struck.id), Strike(game_id=lifted.id, lifted=True)])

    games = exported(analyst)

    assert [(game["rated"], game["struck"]) for game in games] == [(True, True), (True, False), (True, False)]


def test_the_route_and_the_command_take_the_same_periods(analyst, trio, clock, printed):
    games = []
    for _ in range(3):  # on January 15, 16 and 17, just after 08:00 UTC
        games.append(played(trio, clock).id)
        clock.advance(DAY_MS)
    second = exported(analyst)[1]["finished_at"]

    for period, expected in {
        "": games,
        "since=2027-01-16": games[1:],
        "until=2027-01-16": games[:2],
        "since=2027-01-16&until=2027-01-16": games[1:2],
        f"since={second.lower()}": games[1:],
        f"until={second}": games[:1],
        "until=2027-01-15&tz=pacific/honolulu": games[:2],
        "since=2028-01-01": [],
    }.items():
        assert ids(exported(analyst, f"?{period}")) == expected, period
        assert printed(*(f"--{each}" for each in period.split("&") if each)) == analyst.get(f"{PATH}?{period}").content


@pytest.mark.parametrize(
    ("period", "field", "cause"),
    [
        ("since=15.1.2027", "since", "Use a date such as"),
        ("since=2027-01-16&until=2027-01-15", "until", "The period ends before it begins."),
        ("tz=Mars", "tz", "Use a time zone's name"),
    ],
)
def test_a_bad_period_is_explained(analyst, printed, period, field, cause):
    assert analyst.get(f"{PATH}?{period}").invalid_fields == [field]
    with pytest.raises(CommandError, match=f"^--{field}: {cause}"):
        printed(*(f"--{each}" for each in period.split("&")))


def test_a_feed_token_stops_exporting_when_its_player_loses_the_permission(analyst):
    Player.objects.get(username="analyst").user_permissions.clear()

    assert analyst.get(PATH).refusal == "not_allowed"


def test_a_game_that_finishes_during_a_download_is_not_in_it(trio, clock):
    first, chunks = played(trio, clock), game_export.chunks(game_export.finished())
    begun = next(chunks)
    played(trio, clock)

    assert json.loads(begun + b"".join(chunks))["id"] == first.id


def test_a_full_batch_takes_as_many_queries_as_one_game(trio, clock):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            list(game_export.chunks(game_export.finished()))
        return len(captured)

    played(trio, clock)
    for_one = queries()
    for _ in range(4):
        played(trio, clock)

    assert queries() == for_one


def test_an_export_that_breaks_off_fails_and_leaves_a_file_that_does_not_parse(
    trio, clock, printed, capsysbinary, monkeypatch
):
    monkeypatch.setattr(game_export, "GAMES_IN_A_BATCH", 1)
    first, _, broken = (played(trio, clock) for _ in range(3))
    Game.objects.filter(pk=broken.id).update(format=formats.FORMAT + 1)

    with pytest.raises(CommandError, match=rf"The export is incomplete.*{broken.id}.*2027-01-15.*later version"):
        printed()

    whole, last = capsysbinary.readouterr().out.splitlines()
    assert json.loads(whole)["id"] == first.id
    with pytest.raises(json.JSONDecodeError):
        json.loads(last)


def test_staff_who_may_view_games_download_the_same_from_the_admin_and_it_is_logged(analyst, trio, clock):
    played(trio, clock)
    Player.objects.filter(username="ana").update(is_staff=True)
    staff, operator = Player.objects.get(username="ana"), Operator("ana")
    staff.user_permissions.set(Permission.objects.exclude(codename__in=("view_game", "change_game")))
    assert operator.open(f"{LIST}export/").status == 403
    assert Operator("nobody").open(f"{LIST}export/").html.select("#login-form")

    staff.user_permissions.set(Permission.objects.filter(codename="view_game"))
    download = operator.open(LIST).follow(BUTTON).response

    assert download.getvalue() == analyst.get(PATH).content != b""
    assert download["Content-Disposition"] == 'attachment; filename="vatra-games.ndjson"'
    Player.objects.create_superuser("owner", PASSWORD)
    (logged,) = Operator("owner").open("/admin/admin/logentry/").rows
    assert logged.endswith("ana Export of games Exported as NDJSON.")


@pytest.fixture
def example(tmp_path, monkeypatch, capsys):
    def run(export):
        (file := tmp_path / "games.ndjson").write_bytes(export)
        monkeypatch.setattr(sys, "argv", ["first_player.py", str(file)])
        runpy.run_path(PROJECT / "examples/first_player.py", run_name="__main__")
        return [line.split() for line in capsys.readouterr().out.splitlines()]

    return run


def test_the_example_finds_how_often_the_first_player_calls_fire(analyst, trio, clock, example):
    Strike.objects.create(game_id=played(trio, clock).id)
    for deal in ("AS AH AD AC / KS KH QD QC / KD KC QS QH", *["KS KH QD QC / AS AH AD AC / KD KC QS QH"] * 3):
        party = Party.gather(trio).deal(deal)
        assert party.view()["hand"]["turn"] == 0
        party.do(deal.split(" / ").index("AS AH AD AC"), "fire").ok
        party.play_until("finished")

    heading, row = example(analyst.get(PATH).content)

    assert heading == ["traveling_card", "with_bots", "players", "hands", "share", "low", "high", "even"]
    assert row == ["False", "False", "3", "4", "25.0%", "4.6%", "69.9%", "33.3%"]  # Wilson's interval for one in four


@pytest.mark.parametrize(("kept", "cause"), [(0, "has no games"), (-2, "is not a whole export")])
def test_the_example_explains_an_empty_export_and_one_that_broke_off(
    analyst, trio, clock, example, capsys, kept, cause
):
    played(trio, clock)

    with pytest.raises(SystemExit):
        example(analyst.get(PATH).content[:kept])

    assert cause in capsys.readouterr().err
