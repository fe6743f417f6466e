"""What play leaves in the database, and what it costs."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import models
from games.rules.evolve import replay
from games.selectors import snapshots
from tests.support.tables import Party


def queries(request):
    with CaptureQueriesContext(connection) as captured:
        request().ok
    return [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]


@pytest.mark.parametrize("traveling_card", [False, True])
def test_the_stored_events_and_rows_tell_the_same_game_as_the_state(trio, clock, traveling_card):
    party = Party.gather(trio[:2], bots=["hard"], traveling_card=traveling_card, losses_to_end=2, bot_delay_ms=0)
    party.start()
    while (view := party.view())["phase"] != "finished":
        party.step() or clock.run(1000)

    state, events = snapshots.load(party.id).state, party.events()
    assert replay(snapshots.logged_events(party.id, 0, state.seq)) == state
    assert list(models.Event.objects.order_by("seq").values_list("seq", flat=True)) == [each["seq"] for each in events]
    assert models.Game.objects.values_list("phase", "seq", "deadline").get() == ("finished", view["seq"], None)
    assert list(models.Hand.objects.order_by("number").values_list("number", "dealer")) == [
        (event["hand"], event["dealer"]) for event in events if event["type"] == "hand_dealt"
    ]
    assert list(models.Pass.objects.order_by("seq").values_list("seq", "giver", "receiver", "refused")) == [
        (event["seq"], event["from"], event["to"], event["type"] == "offer_refused")
        for event in events
        if event["type"] in ("card_passed", "offer_refused")
    ]
    results = [hand["result"] for hand in trio[0].everything(f"{party.path}/hands") if hand["result"]]
    assert results == view["results"]
    assert len(results) >= 2


def test_the_punishment_row_follows_the_view(finished):
    row, drawn = models.Punishment.objects.get(), finished.view()["punishment"]
    assert (row.winner.player.username, row.loser.player.username, row.settled_at) == ("ben", "cleo", None)
    assert all(getattr(row, name) == drawn[name] for name in ("commitment", "salt", "deck", "named", "status"))
    assert {suit: getattr(row, suit) for suit in drawn["tally"]} == drawn["tally"]

    finished.do(1, "punishment/settle", {"status": "forgiven"}).ok

    assert models.Punishment.objects.get(settled_at__isnull=False).status == "forgiven"


def test_a_second_fire_call_is_marked_among_the_reactions(passing, clock):
    passing.do(1, "fire").ok
    clock.advance(500)
    passing.do(2, "fire").ok
    passing.slam(0, reaction_ms=400).ok

    rows = models.Reaction.objects.order_by("seat").values_list("seat", "ms", "elapsed_ms", "by_fire")
    assert list(rows) == [(0, 400, 500, False), (2, 500, 500, True)]


def test_each_agreement_is_kept_with_the_terms_that_it_was_given_to(lobby):
    lobby.people[0].patch(lobby.path, {"plan": "fitness"}).ok
    lobby.do(2, "agree", {"revision": 2}).ok

    assert set(models.Agreement.objects.values_list("player__username", "revision", "terms__plan_id")) == {
        *((name, 1, "gentle") for name in ("ana", "ben", "cleo")),
        *((name, 2, "fitness") for name in ("ana", "cleo")),
    }


def test_a_pass_only_writes(passing):
    writes = 1 if connection.vendor == "postgresql" else 3  # the game, its event and its pass

    assert len(queries(lambda: passing.do(0, "pass", {"card": "QS"}))) == writes


@pytest.mark.parametrize("path", ["/games", "/games?mine=true"])
def test_a_long_list_takes_no_more_queries_than_a_short_one(dan, path):
    def count_after_opening(games):
        for _ in range(games):
            dan.post("/games", {"visibility": "public"}).ok
        return len(queries(lambda: dan.get(path)))

    assert count_after_opening(2) == count_after_opening(18)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by a table's size, so a benchmark shows it")
@pytest.mark.parametrize(
    ("query", "index"), [("", "game_public_by_age"), ("?phase=lobby&phase=passing", "game_by_phase")]
)
def test_listing_public_games_reads_past_no_private_history(trio, query, index):
    plans = []

    def explain(execute, sql, params, many, context):
        if "ORDER BY" in sql:
            execute(f"EXPLAIN QUERY PLAN {sql}", params, many, context)
            plans.append(str(context["cursor"].fetchall()))
        return execute(sql, params, many, context)

    with connection.execute_wrapper(explain):
        trio[0].get(f"/games{query}").ok
    (plan,) = plans
    assert index in plan
