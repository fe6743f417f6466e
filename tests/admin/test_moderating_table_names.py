import pytest
from django.contrib.admin.models import LogEntry

from games.models import Game
from games.services import moderation
from tests.admin.test_moderating_names import tables_holding
from tests.stats.scenes import played
from tests.support.tables import Party
from tests.support.tournaments import Night

LIST = "/admin/games/game/"
RUDE = "<b>Đuro is a Rudeword"


def form_for(operator, game_id):
    return operator.open(f"{LIST}{game_id}/change/").follow("Replace the name")


def named(person, name=RUDE):
    return person.post("/games", {"name": name, "visibility": "public"}).ok["id"]


def test_a_name_is_shown_and_found_by_any_part_in_any_spelling(moderator, trio):
    named(trio[0])
    named(trio[1], "Friday")
    Party.gather(trio)

    for typed in ("RUDEWORD", "djuro is", "<b>"):
        (row,) = moderator.open(f"{LIST}?q={typed}").rows
        assert RUDE in row


def test_a_name_is_replaced_in_every_place_that_shows_it(api, moderator, trio, clock, outdated_by, monkeypatch):
    monkeypatch.setattr(moderation, "_TABLES_AT_ONCE", 1)
    first = played(trio, clock, setup={"name": RUDE})
    rematch = Party(trio, first.do(0, "rematch").ok["id"])
    listed, innocent = named(trio[1]), named(trio[2], "Friday")
    page = form_for(moderator, first.id)
    assert "3 tables have this name." in page.text

    news = outdated_by(lambda: page.submit(replacement=" Polite\u202e "))

    assert {game_id for each in news for game_id in each[0]} == {first.id, rematch.id, listed}
    assert first.do(1, "rematch").ok["name"] == "Polite"
    assert trio[0].everything("/players/ana/games")[0]["name"] == api.get(f"/games/{listed}").ok["name"] == "Polite"
    assert Game.objects.get(pk=innocent).name == "Friday"
    assert tables_holding("rudeword") == []
    assert list(LogEntry.objects.values_list("object_id", "change_message")) == [(first.id, "Replaced the name.")]


def test_a_tournament_is_renamed_with_its_table_so_that_no_later_round_brings_the_name_back(api, moderator, trio):
    night = Night(api.register("host"), trio, name=RUDE)
    (table,) = night.play_a_round()

    form_for(moderator, table.id).submit(replacement="Polite")

    assert night.view()["name"] == night.seat()[0].view(0)["name"] == "Polite"
    assert tables_holding("rudeword") == []
    assert {entry.object_id for entry in LogEntry.objects.all()} == {table.id, night.id}


@pytest.mark.parametrize(("typed", "said"), [("\u200b", "required"), (RUDE, "Write a new"), ("x" * 61, "at most 60")])
def test_a_bad_replacement_is_refused(moderator, trio, typed, said):
    assert said in form_for(moderator, named(trio[0])).submit(replacement=typed).text
    assert Game.objects.get().name == RUDE


def test_a_stale_page_does_not_replace_the_replacement(moderator, trio):
    page = form_for(moderator, named(trio[0]))
    page.submit(replacement="Friday")

    assert "has been replaced already" in page.submit(replacement="Other").text
    assert Game.objects.get().name == "Friday"


def test_a_table_without_a_name_has_no_such_page(moderator, trio):
    assert moderator.open(f"{LIST}{Party.gather(trio).id}/name/").status == 404
