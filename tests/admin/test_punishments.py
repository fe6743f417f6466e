import csv
import uuid

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import engine
from games.engine import state_cache
from games.models import Agreement, Game, Punishment, Seat, Terms
from games.rules.commands import ReopenPunishment
from games.rules.refusals import Refusal
from games.selectors import snapshots
from games.services import account_effects
from players.models import Player
from tests.support.tables import Party

LIST = "/admin/games/punishment/"
PENALTIES = {"spades": "=1+1", "hearts": "<b>Sing</b>", "diamonds": "Отжимание", "clubs": "Hop"}


@pytest.fixture
def play(clock):
    def play(people):
        """A finished game, which the second person wins and the third loses."""
        party = Party.gather(people, setup={"penalties": PENALTIES}, traveling_card=False)
        party.deal("KS KH QD QC / AS AH AD AC / KD KC QS QH").do(1, "fire").ok
        for seat in (0, 2):
            clock.ms += 300
            party.slam(seat).ok
        party.play_until("finished")
        return party

    return play


def status(party):
    return party.view()["punishment"]["status"]


def listed(page):
    return [box["value"] for box in page.html.select("input.action-select")]


def exported(page):
    assert page.response.streaming
    return list(csv.DictReader(page.response.getvalue().decode("utf-8-sig").splitlines()))


def copy_game(party, times):
    for _ in range(times):
        game, punishment = Game.objects.get(pk=party.id), Punishment.objects.get(pk=party.id)
        game.pk, game.code, game.terms = uuid.uuid4(), uuid.uuid4().hex[:8], Terms.objects.create(**PENALTIES)
        game.save(force_insert=True)
        seats = Seat.objects.filter(game=party.id)
        Seat.objects.bulk_create(Seat(game=game, number=seat.number, player_id=seat.player_id) for seat in seats)
        punishment.game, punishment.terms = game, game.terms
        punishment.save(force_insert=True)
        player = Seat.objects.get(pk=punishment.loser_id).player_id
        Agreement.objects.create(game=game, player_id=player, terms=game.terms, revision=1, agreed_at=game.created_at)


def test_a_punishment_shows_what_was_drawn_and_who_agreed_to_it(moderator, trio, play):
    party = play(trio)
    row = Punishment.objects.get()

    punishments = moderator.open(LIST)
    page = punishments.follow(f"{row.created_at:%Y-%m-%d %H:%M}")

    assert f"cleo ben Owed {row.spades}♠ {row.hearts}♥ {row.diamonds}♦ {row.clubs}♣" in punishments.rows[0]
    assert "Owes: cleo Is owed: ben Status: Owed" in page.text
    for suit, text in PENALTIES.items():
        assert f"{suit.capitalize()}: {text}" in page.text
        assert (f"{getattr(row, suit)} \u00d7 {text}" in page.text) == bool(getattr(row, suit))
    assert all(f"{name} agreed to revision 1 at {row.created_at:%Y-%m-%d}" in page.text for name in ("ana", "cleo"))
    assert not page.html.select("#content input[type=submit]")
    assert page.follow(party.id[:8]).status == page.follow("cleo").status == 200
    (agreement,) = moderator.open("/admin/games/agreement/?player=BEN").rows
    assert f"ben {party.id[:8]} 1 =1+1 / <b>Sing</b>" in agreement


def test_the_list_and_its_export_filter_by_player_status_and_date(moderator, trio, play, clock):
    first = play(trio)
    first.do(1, "punishment/settle", {"status": "served"}).ok
    clock.ms += 86_400_000
    second = play(trio[::-1])
    day_one, day_two = (row.created_at.date() for row in Punishment.objects.order_by("created_at"))

    for query, expected in {
        "": [second, first],
        "player=CLEO": [first],
        "player=ben": [second, first],
        "player=nobody": [],
        "status=owed": [second],
        f"game={first.id}": [first],
        "game=%00": [],
        "status=Served": [first],
        f"from={day_two}": [second],
        f"from={day_one}&to={day_one}": [first],
        f"player=ben&status=owed&to={day_one}": [],
    }.items():
        page, ids = moderator.open(f"{LIST}?{query}"), [party.id for party in expected]
        assert listed(page) == ids, query
        assert [row["game"] for row in exported(page.follow("Export this list as CSV"))] == ids, query
    assert len(listed(moderator.open(f"{LIST}?status=Served").follow("All"))) == 2


def test_ticked_rows_are_exported_as_text_with_their_agreements(moderator, trio, play):
    party, _ = play(trio), play(trio)
    (record,) = (each for each in trio[2].everything("/players/cleo/punishments") if each["game"] == party.id)

    (row,) = exported(moderator.open(LIST).act("export", party.id))

    assert (row["loser"], row["winner"], row["status"], row["named"]) == ("cleo", "ben", "owed", "7H")
    assert [int(row[suit]) for suit in PENALTIES] == [item["count"] for item in record["items"]]
    assert (row["spades_penalty"], row["diamonds_penalty"]) == ("'=1+1", "Отжимание")
    assert [each.split(" at ")[0] for each in row["agreed_by"].split("; ")] == ["ana", "ben", "cleo"]
    assert LogEntry.objects.get().change_message == "Exported as CSV."
    assert moderator.open("/admin/").status == 200


def test_many_are_settled_at_once_and_a_settlement_is_undone(moderator, trio, play):
    parties = first, second, third = [play(trio) for _ in range(3)]
    moderator.open(LIST).act("mark_forgiven", first.id)

    page = moderator.open(LIST).act("mark_served", first.id, second.id, third.id)

    assert "Marked as served: 2 punishments." in page.text
    assert "1 left unchanged. This punishment has already been forgiven." in page.text
    assert [status(party) for party in parties] == ["forgiven", "served", "served"]

    page.act("reopen", second.id)

    assert [status(party) for party in parties] == ["forgiven", "owed", "served"]
    assert [event["type"] for event in second.events()[-2:]] == ["punishment_settled", "punishment_reopened"]
    log = LogEntry.objects.filter(object_id=second.id).order_by("id")
    assert [entry.change_message for entry in log] == ["Marked as served.", "Made owed again."]
    assert LogEntry.objects.count() == 4


def test_staff_get_only_what_their_permissions_allow(moderator, trio, play):
    party, granted = play(trio), Group.objects.get(name="Moderators").permissions
    page = moderator.open(LIST)

    granted.remove(granted.get(codename="change_punishment"))
    page.act("mark_served", party.id)
    granted.remove(granted.get(codename="view_punishment"))

    assert status(party) == "owed"
    assert moderator.open(f"{LIST}export/").status == 403


def test_bad_input_is_explained_and_secret_columns_cannot_be_probed(moderator, trio, play):
    play(trio)
    for path in (LIST, f"{LIST}export/", "/admin/games/agreement/", "/admin/games/terms/"):
        for query in ("player=%00", "status=%00", "q=%00", "to=9999-12-31", "from=0001-01-01", f"p={10**30}", "o=9.x"):
            assert moderator.open(f"{path}?{query}").status in (200, 400), (path, query)
        for query in ("game__state__contains=AS", "games__due_at__isnull=1", "game__hands__deal__icontains=AS"):
            assert moderator.open(f"{path}?{query}").status == 400, (path, query)
    for model in ("punishment", "agreement", "terms"):
        for bad_id in ("%00", 10**30):
            assert "doesn\u2019t exist" in moderator.open(f"/admin/games/{model}/{bad_id}/change/").text
    assert "“From” must be a date" in moderator.open(f"{LIST}?from=2026-02-30").text
    assert "must be one of: owed, served, forgiven" in moderator.open(f"{LIST}?status=lost").text
    page = moderator.open(LIST).submit("#changelist-form", action="mark_served", _selected_action="x", index=0)
    assert "not rows of this list" in page.text


def test_each_list_makes_as_many_queries_for_100_rows_as_for_5(moderator, trio, play):
    def queries():
        counts = []
        for path in (LIST, f"{LIST}export/", "/admin/games/agreement/", "/admin/games/terms/"):
            with CaptureQueriesContext(connection) as captured:
                assert (b"cleo" if path == LIST else b"Hop") in moderator.client.get(path).getvalue()
            counts.append(len(captured))
        return counts

    party = play(trio)
    copy_game(party, 4)
    queries()  # fills the caches
    few = queries()
    copy_game(party, 95)

    assert queries() == few


def test_an_unreadable_game_does_not_stop_the_others_from_being_settled(moderator, trio, play):
    party, unreadable = play(trio), play(trio)
    Game.objects.filter(pk=unreadable.id).update(state="{")

    page = moderator.open(LIST).act("mark_served", party.id, unreadable.id)

    assert "1 left unchanged. Its stored state cannot be read." in page.text
    assert status(party) == "served"


def test_a_punishment_is_forgiven_from_its_game_s_page(moderator, trio, play):
    party, _ = play(trio), play(trio)

    page = moderator.open(f"/admin/games/game/{party.id}/change/").follow("Owed")
    assert listed(page) == [party.id]
    page.act("mark_forgiven", party.id)

    assert status(party) == "forgiven"


def test_an_undo_that_an_erasure_overtakes_is_refused(moderator, trio, play):
    party = play(trio)
    moderator.open(LIST).act("mark_served", party.id)
    read_before = snapshots.load(party.id)

    account_effects.erase(Player.objects.get(username="cleo"))

    state_cache.delete(party.id)
    state_cache.put(read_before)
    with pytest.raises(Refusal):
        engine.order(party.id, ReopenPunishment())
    assert status(party) == "served"
