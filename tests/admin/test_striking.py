"""Staff strike games from ratings and seasons, and let them count again."""

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group as StaffGroup

from games import engine
from games.admin import strikes
from games.models import Appearance, Finish, Rating, Strike
from games.rules.commands import Abort
from games.services.cleanup import clean_up
from games.stats import rebuilding, striking
from tests.stats.reckoning import stored_figures
from tests.stats.scenes import played
from tests.support.circles import Group
from tests.support.tables import Party
from tests.support.tournaments import Night, decide, show_up, show_up_to_sets

LIST = "/admin/games/game/"
FARM = f"{LIST}?among=ANA, @ben cleo"


@pytest.fixture
def games(api, trio, clock):
    """Two among the trio, between two in which ana meets others, whose ratings so depend on them."""
    dora, emil = api.register("dora"), api.register("emil")
    tables = ([dora, emil, trio[0]], trio, trio[::-1], [emil, trio[0], api.register("fran"), dora])
    return [played(people, clock) for people in tables]


def on_all(operator, path, action):
    page = operator.open(path)
    ticked = page.html.select_one("input.action-select")["value"]
    return page.submit("#changelist-form", action=action, _selected_action=ticked, select_across="1", index=0)


def points(api):
    return {row["label"]: (row["points"], row["games"]) for row in api.everything("/standings")}


def figures_if_never_rated(*parties):
    """By another road, which leaves the database so."""
    Strike.objects.all().delete()
    Finish.objects.filter(game__in=[party.id for party in parties]).update(rated=False)
    rebuilding.rebuild()
    return stored_figures()


def test_the_games_among_a_few_accounts_are_struck_as_if_never_rated(api, moderator, games):
    assert points(api)["ana"] == (3, 4)
    question = on_all(moderator, FARM, "strike")
    assert question.html.select_one("input.danger")["value"] == "Yes, strike 2 games"
    assert [cell.text for cell in question.html.select("#players td:last-child")] == ["2"] * 3
    assert not Strike.objects.exists()

    assert "Struck 2 games." in question.submit().text

    assert points(api) == {"dora": (2, 2), "emil": (3, 2), "fran": (1, 1), "ana": (1, 2)}
    assert {row["player"]["username"] for row in api.everything("/leaderboard")} == {"dora", "emil", "fran", "ana"}
    assert api.get("/players/ben/stats").ok["games"] == 2
    logged = LogEntry.objects.filter(change_message="Struck the game from ratings and seasons.")
    assert {entry.object_id for entry in logged} == {games[1].id, games[2].id}
    assert len(moderator.open(f"{LIST}?struck=yes").rows) == 2
    figures = stored_figures()
    rebuilding.rebuild()
    assert figures == stored_figures() == figures_if_never_rated(games[1], games[2])


def test_a_strike_is_undone_from_the_games_page(api, moderator, games):
    before = stored_figures(), points(api)
    page = moderator.open(f"{LIST}{games[0].id}/change/").submit("#strike").submit()
    assert "Struck from ratings and seasons" in page.text
    assert points(api)["dora"] == (0, 1)

    assert "1 game counts again." in page.submit("#strike").submit().text

    assert (stored_figures(), points(api)) == before
    assert not Strike.objects.exists()
    assert LogEntry.objects.count() == 2


def test_tables_of_tournaments_and_circles_leave_seasons_and_keep_their_own_scores(api, moderator, trio, clock):
    guest = api.guest()
    night, group = Night(api.register("host"), [guest, *trio[:2]]), Group(trio[0], [*trio[1:], guest])
    decide(show_up_to_sets(night.seat()[0]), clock, winner=trio[0], loser=guest)
    engine.order(show_up(group.sit(trio)).start().id, Abort())
    group.play([trio[0], trio[1], guest], clock)
    group.play(trio, clock)
    before = points(api), night.points(), group.points()
    assert before[0]["ana"] == (7, 4)

    on_all(moderator, FARM, "strike").submit()
    assert (points(api), night.points(), group.points()) == ({}, *before[1:])

    on_all(moderator, FARM, "lift_strike").submit()
    assert points(api) == before[0]


def test_a_second_click_an_unfinished_game_and_too_many_games_change_nothing(moderator, trio, games, monkeypatch):
    Party.gather(trio)
    question = on_all(moderator, FARM, "strike")
    question.submit()

    assert "Each chosen game is unfinished, or is struck already." in question.submit().text
    monkeypatch.setattr(strikes, "MOST_GAMES", 1)
    assert "Choose at most 1 games at once." in on_all(moderator, LIST, "strike").text
    assert Strike.objects.count() == LogEntry.objects.count() == 2


@pytest.mark.parametrize(
    ("typed", "said"), [("ana, nobody", "Nobody has the username “nobody”."), ("ana " * 51, "at most 50 usernames")]
)
def test_usernames_that_cannot_be_used_list_nothing(moderator, games, typed, said):
    page = moderator.open(f"{LIST}?among={typed}")
    assert (page.rows, said in page.text) == ([], True)


def test_staff_who_may_only_view_cannot_strike(moderator, games):
    question = moderator.open(f"{LIST}{games[0].id}/change/").submit("#strike")
    group = StaffGroup.objects.get()
    group.permissions.remove(group.permissions.get(codename="change_game"))

    assert question.submit().status == 403
    assert not Strike.objects.exists()


def test_on_a_big_server_the_answer_does_not_wait_for_the_ratings(api, moderator, games, monkeypatch):
    later = []
    monkeypatch.setattr(strikes, "_MOST_WAITED_FOR", 3)
    monkeypatch.setattr(strikes.pools.slow, "run_later", lambda work, job: later.append(job))

    assert "will show it within a few minutes" in on_all(moderator, FARM, "strike").submit().text
    assert "ben" in points(api)

    later.pop()()
    assert "ben" not in points(api)


def strike(party, struck=True):
    striking.mark(set(Finish.objects.filter(game=party.id).values_list("game", flat=True)), struck, len)


def after_the_first_batch_is_worked_out(monkeypatch, meanwhile):
    work_out = striking._Replay._corrections

    def interrupted(*arguments):
        monkeypatch.setattr(striking._Replay, "_corrections", work_out)
        corrections = work_out(*arguments)
        meanwhile()
        return corrections

    monkeypatch.setattr(striking._Replay, "_corrections", interrupted)


def test_a_process_that_was_overtaken_does_not_undo_the_later_strike(games, monkeypatch):
    def in_another_process():
        strike(games[2])
        striking._rate_again()

    strike(games[1])
    after_the_first_batch_is_worked_out(monkeypatch, in_another_process)
    striking.finish_pending()

    assert stored_figures() == figures_if_never_rated(games[1], games[2])


def test_a_strike_that_is_lifted_while_another_process_is_halfway_leaves_no_trace(games, monkeypatch):
    def in_another_process():
        strike(games[0])
        striking._Replay(rebuilding.struck_games(), striking._pending()).advance_to(rebuilding.latest_finish())
        strike(games[0], struck=False)

    strike(games[1])
    after_the_first_batch_is_worked_out(monkeypatch, in_another_process)
    striking.finish_pending()

    assert stored_figures() == figures_if_never_rated(games[1])


def test_the_clean_up_finishes_a_strike_that_was_cut_short(games):
    strike(games[1])

    clean_up()

    assert not Strike.objects.filter(pending=True).exists()
    assert stored_figures() == figures_if_never_rated(games[1])


@pytest.mark.parametrize("another_strike", [False, True])
@pytest.mark.parametrize(
    ("work", "step"), [(striking.finish_pending, "striking._lines_of"), (rebuilding.rebuild, "rebuilding.summarise")]
)
def test_games_may_finish_and_be_struck_while_ratings_are_worked_out(
    trio, games, clock, monkeypatch, work, step, another_strike
):
    module, name = step.split(".")
    module = {"striking": striking, "rebuilding": rebuilding}[module]
    original = getattr(module, name)

    def interrupted(*arguments):
        monkeypatch.setattr(module, name, original)
        played(trio, clock)
        if another_strike:
            strike(games[0])
        return original(*arguments)

    strike(games[1])
    monkeypatch.setattr(module, name, interrupted)
    work()

    assert Rating.objects.get(player__username="ben").games == 2
    assert Appearance.objects.filter(rating=None).count() == 3 + 3 * another_strike
    assert stored_figures() == figures_if_never_rated(*games[not another_strike : 2])
