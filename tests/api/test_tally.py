import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game
from games.selectors import evenings
from players.models import AccessPolicy
from tests.support.api import PASSWORD
from tests.support.evenings import figures, play, rematch, tally
from tests.support.tables import Party

SCORE = ("games", "wins", "losses")


def test_every_game_of_an_evening_has_the_same_tally_as_the_standings_would(trio, clock):
    ana, ben, cleo = trio
    first = play(Party.gather(trio), clock, winner=0, loser=2)
    second = play(rematch(first, [cleo, ben, ana]), clock, winner=1, loser=0)
    third = rematch(second)

    rows = tally(ana, first)

    assert figures(rows, "points", *SCORE) == {"ana": (3, 2, 1, 0), "ben": (3, 2, 1, 0), "cleo": (0, 2, 0, 2)}
    assert rows == tally(ana, second) == tally(ana, third)
    standings = ana.everything("/standings")
    assert not any(each.pop("decided_by_final") for each in standings)  # which a tally has no use for
    assert [{name: row[name] for name in standings[0]} for row in rows.values()] == standings
    assert ana.everything(f"{first.path}/tally?limit=1") == list(rows.values())


def test_nobody_has_a_row_before_a_game_has_finished(passing):
    assert passing.people[0].get(f"{passing.path}/tally").ok == {"results": [], "next": None}


def test_debts_add_up_in_the_readers_language_until_they_are_settled(trio, clock):
    ana, ben, cleo = trio
    first = play(Party.gather(trio), clock, winner=0, loser=2)
    second = play(rematch(first), clock, winner=1, loser=2)
    drawn = [sum(party.view()["punishment"]["tally"].values()) for party in (first, second)]
    croatian = {"headers": {"Accept-Language": "hr"}}

    row = ana.get(f"{second.path}/tally", **croatian).ok["results"][-1]

    assert (row["label"], row["owed"]) == ("cleo", sum(drawn))
    assert [(each["game"], each["winner_label"], each["may_settle"]) for each in row["debts"]] == [
        (first.id, "ana", True),
        (second.id, "ben", False),
    ]
    assert row["debts"][0]["items"] == ana.get("/players/ana/punishments", **croatian).ok["results"][0]["items"]
    assert row["debts"][0]["items"] != tally(ana, second)["cleo"]["debts"][0]["items"]
    for reader in (cleo, ana.scoped("read")):
        assert [each["may_settle"] for each in tally(reader, second)["cleo"]["debts"]] == [False, False]

    first.do(0, "punishment/settle", {"status": "forgiven"}).ok

    assert figures(tally(ben, first), "owed") == {"ana": (0,), "ben": (0,), "cleo": (drawn[1],)}
    assert [each["game"] for each in tally(ben, first)["cleo"]["debts"]] == [second.id]


def test_a_history_says_who_may_settle(api, finished):
    ana, ben, cleo = finished.people

    def may_settle(reader):
        return reader.get("/players/cleo/punishments").ok["results"][0]["may_settle"]

    assert [may_settle(each) for each in (ben, ben.scoped("play"))] == [True, True]
    assert [may_settle(each) for each in (api, ana, cleo, ben.scoped("read"))] == [False] * 4
    assert ben.get("/players/ben/games").ok["results"][0]["punishment"]["may_settle"]
    finished.do(1, "punishment/settle", {"status": "served"}).ok
    assert not may_settle(ben)


def test_a_bot_is_one_row_under_its_name_at_this_table(api, clock):
    guests = [api.guest("Lark"), api.guest("Wren")]
    first = play(Party.gather(guests, bots=["easy", "hard", "easy"]), clock, winner=0, loser=1)
    second = play(rematch(first), clock, winner=0, loser=1)

    rows = tally(guests[0], second)

    assert figures(rows, "bot", "games") == {seat["label"]: (seat["bot"], 2) for seat in second.view()["seats"]}
    assert [label for label, row in rows.items() if row["player"] is None] == [x for x in rows if "(bot)" in x]
    assert rows["Wren"]["player"] == guests[1].player


def test_bots_keep_their_names_in_a_rematch_whoever_calls_it(api, clock):
    guests = [api.guest("Lark"), api.guest("Wren")]
    first = play(Party.gather(guests, bots=["easy", "hard"]), clock, winner=0, loser=1)

    seats = rematch(first, guests[::-1]).view()["seats"]

    assert [seat["label"] for seat in seats] == ["Wren", "Lark", *(seat["label"] for seat in first.view()["seats"][2:])]


def test_namesakes_who_never_met_are_told_apart_and_whoever_is_here_keeps_their_label(api, trio, clock):
    gone, here = api.guest("Lark"), api.guest("lark")
    first = play(Party.gather([*trio[:2], gone]), clock, winner=0, loser=2)
    second = play(rematch(first, trio[:2], [here]), clock, winner=2, loser=0)

    rows = tally(trio[0], second)

    assert [rows[label]["player"]["id"] for label in ("lark", "Lark 2")] == [here.player["id"], gone.player["id"]]
    assert rows["ana"]["debts"][0]["winner_label"] == "lark"


def test_games_that_were_called_off_count_for_nothing_and_break_no_chain(api, trio, clock):
    first = play(Party.gather(trio), clock, winner=0, loser=2)
    emptied = rematch(first, trio[:1])
    code = emptied.view()["code"]
    emptied.do(0, "leave").ok
    abandoned = rematch(first).start()
    for seat in range(3):
        abandoned.do(seat, "leave").ok
    last = play(rematch(abandoned), clock, winner=0, loser=1)

    rows = tally(trio[0], last)

    assert figures(rows, *SCORE) == {"ana": (2, 2, 0), "ben": (2, 0, 1), "cleo": (2, 0, 1)}
    assert rows == tally(trio[0], first) == tally(trio[0], abandoned)
    assert [row["games"] for row in api.everything(f"{emptied.path}/tally?code={code}")] == [2, 2, 2]


def test_a_table_of_new_people_begins_a_new_evening(api, dan, trio, clock):
    first = play(Party.organise(dan, trio), clock, winner=0, loser=2, host=dan)
    table = dan.post(f"{first.path}/rematch").ok
    second = Party([api.guest(name) for name in ("Lark", "Wren", "Pike")], table["id"])
    assert tally(dan, second) == {}
    trio[0].post(f"{first.path}/rematch").ok
    assert set(tally(dan, second)) == {"ana", "ben", "cleo"}
    trio[0].post(f"{second.path}/leave").ok

    for guest in second.people:
        guest.post("/games/join", {"code": table["code"]}).ok
        guest.post(f"{second.path}/agree", {"revision": 1}).ok
    play(second, clock, winner=0, loser=1, host=dan)

    assert figures(tally(dan, second), "rank", "games") == {"Lark": (1, 1), "Pike": (2, 1), "Wren": (3, 1)}
    assert figures(tally(dan, first), "rank", "games") == {"ana": (1, 1), "ben": (2, 1), "cleo": (3, 1)}


def test_an_adopted_guest_and_an_erased_player_keep_their_scores(api, dan, trio, clock):
    guest = api.guest("Lark")
    first = play(Party.gather([*trio[:2], guest]), clock, winner=2, loser=1)
    dan.post("/me/adopt", {"token": guest.token}).ok
    second = play(rematch(first, [*trio[:2], dan]), clock, winner=2, loser=1)
    trio[1].post("/me/erase", {"password": PASSWORD}).ok

    rows = figures(tally(dan, second), *SCORE, "owed")

    assert rows == {"dan": (2, 2, 0, 0), "ana": (2, 0, 0, 0), "Former player": (2, 0, 2, 0)}


def test_a_guest_who_is_shut_out_learns_nothing_of_later_players(api, dan, trio, clock):
    guest = api.guest("Lark")
    first = play(Party.gather([*trio[:2], guest]), clock, winner=2, loser=1)
    AccessPolicy(members_only=True).save()
    play(rematch(first, trio[:2], [dan]), clock, winner=2, loser=1)

    assert set(tally(guest, first)) == {"ana", "ben", "Lark"}


def test_the_queries_do_not_grow_with_the_evening_and_the_games_are_bounded(api, trio, clock, monkeypatch):
    parties, counts = [Party.gather(trio)], []
    for _ in range(5):
        parties.append(rematch(play(parties[-1], clock, winner=0, loser=2)))
        path = f"{parties[-1].path}/tally?code={parties[-1].view()['code']}"
        with CaptureQueriesContext(connection) as queries:
            api.get(path).ok
        counts.append(len(queries))
    assert counts == [7] * 5

    monkeypatch.setattr(evenings, "MOST_GAMES", 4)

    assert [tally(trio[0], party)["ana"]["games"] for party in parties] == [3, 4, 4, 3, 3, 3]


def test_a_game_that_cannot_be_read_is_left_out(trio, clock):
    first = play(Party.gather(trio), clock, winner=0, loser=2)
    second = play(rematch(first), clock, winner=0, loser=2)
    Game.objects.filter(pk=first.id).update(format=99)

    assert tally(trio[0], second)["ana"]["games"] == 1


def test_rematches_that_an_earlier_version_stored_have_a_tally(trio, clock):
    again = rematch(play(rematch(play(Party.gather(trio), clock, winner=0, loser=2)), clock, winner=0, loser=2))
    for game in Game.objects.all():
        state = json.loads(game.state)
        del state["rematch_of"]
        Game.objects.filter(pk=game.pk).update(state=json.dumps(state))

    assert figures(tally(trio[0], again), *SCORE) == {"ana": (2, 2, 0), "ben": (2, 0, 0), "cleo": (2, 0, 2)}
