"""Job 5: settle a dispute from one page of a game."""

from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from games.models import Game, Hand, Punishment, Seat, formats
from games.rules.punishment import commitment_to
from games.selectors import snapshots
from tests.engine.scenes import dealt_sets
from tests.support.tables import Party

GAMES = "/admin/games/game/"


def page_of(operator, party):
    return operator.open(f"{GAMES}{party.id}/change/")


def rows(page, table):
    return [" ".join(row.get_text(" ").split()) for row in page.html.select(f"{table} tbody tr")]


def found(operator, query):
    return {box["value"] for box in operator.open(GAMES + query).html.select("input.action-select")}


def rewrite_state(party, **changes):
    Game.objects.filter(pk=party.id).update(state=formats.as_text(replace(snapshots.load(party.id).state, **changes)))


def test_a_game_is_found_by_code_id_player_or_phase(moderator, trio):
    playing, lobby = Party.gather(trio).start(), Party.gather(trio[:1])
    over = Party.gather([trio[0].guest()])
    over.do(0, "leave").ok

    for term in (playing.view()["code"].lower(), playing.id, playing.id[:8], "BEN"):
        assert found(moderator, f"?q={term}") == {playing.id}
    assert found(moderator, "?player=Ana") == found(moderator, "?live=yes") == {playing.id, lobby.id}
    assert found(moderator, "?phase=aborted") == {over.id}
    assert found(moderator, "?player=cleo") == {playing.id}
    assert found(moderator, "?player=ana&phase=lobby") == {lobby.id}
    assert found(moderator, "?player=nobody") == found(moderator, "?q=no such thing") == set()


@pytest.mark.parametrize(("slamming", "tie"), [((1, 2), "were equally slow"), ((), "missed the slam")])
def test_a_tie_is_said_to_have_been_broken_by_chance(moderator, trio, clock, slamming, tie):
    party = dealt_sets(trio)
    party.do(0, "fire").ok
    for seat in slamming:
        party.slam(seat).ok
    clock.run(6000)
    loser = ["ana (0)", "ben (1)", "cleo (2)"][party.view()["punishment"]["loser"]]

    assert f"ana (0) called Fire. Several {tie}, and chance picked {loser} to lose." in page_of(moderator, party).text


def test_so_is_a_tie_in_a_game_that_was_cut_short(moderator, trio, clock):
    party = dealt_sets(trio, losses_to_end=2, pause_seconds=1)
    for _ in range(2):
        clock.run(1000)
        caller = party.play_until("reacting")["hand"]["fire"]["seat"]
        racers = [seat for seat in range(3) if seat != caller]
        for seat in sorted(racers, key=lambda seat: -party.view()["seats"][seat]["losses"]):
            clock.advance(100)
            party.slam(seat).ok
    for seat in range(3):
        party.do(seat, "leave").ok

    assert party.view()["punishment"]["by_chance"]
    assert "Several had lost the most hands, and chance picked the loser" in page_of(moderator, party).text


def test_an_implausible_report_is_shown_beside_what_it_counted_as(moderator, trio, clock):
    party = dealt_sets(trio)
    party.do(0, "fire").ok
    clock.advance(500)
    party.slam(1, reaction_ms=5).ok
    party.slam(2, reaction_ms=400).ok
    clock.run(1000)

    quick, _ = rows(page_of(moderator, party), ".reactions")
    assert quick == "ben (1) 200 ms 500 ms 0 ms Implausibly quick: reported as 5 ms"


def test_one_page_tells_the_whole_game_as_the_api_does(moderator, trio, clock):
    party = Party.gather(trio, traveling_card=True).start()
    caller = party.play_until("reacting")["hand"]["fire"]["seat"]
    quick, slow = (seat for seat in range(3) if seat != caller)
    clock.advance(400)
    party.slam(quick, reaction_ms=250).ok
    clock.advance(500)
    party.slam(slow).ok
    drawn = party.play_until("finished")["punishment"]
    (hand,) = trio[0].everything(f"{party.path}/hands")
    names = ["ana (0)", "ben (1)", "cleo (2)"]

    page = moderator.open(GAMES).follow(party.id[:8])

    assert rows(page, "#agreements") == [
        f"{name} 1 2027-01-15 08:00:00 UTC Terms (gentle)" for name in ("ana", "ben", "cleo")
    ]
    assert all(text in page.html.select_one("#terms").text for text in party.view()["terms"]["penalties"].values())
    assert rows(page, ".deal") == [f"{names[seat]} {' '.join(cards)}" for seat, cards in enumerate(hand["deal"])]
    assert rows(page, ".passes") == [
        f"08:00:00.000 {names[each['from']]} {names[each['to']]} {each['card']}" + " Refused" * each["refused"]
        for each in hand["passes"]
    ]
    assert rows(page, ".reactions") == [f"{names[quick]} 250 ms 400 ms 0 ms", f"{names[slow]} 900 ms 900 ms 0 ms"]
    assert f"{names[slow]} slammed last and lost." in page.text
    assert "The draw matches its commitment." in page.text
    assert f"Recomputed {drawn['commitment']}" in page.text
    assert [page.follow(link).status for link in ("ana", "Terms (gentle)", drawn["status"].title())] == [200] * 3


def test_a_tampered_draw_shows_as_a_mismatch(moderator, trio):
    party = Party.gather(trio).start()
    party.play_until("finished")
    stored = Punishment.objects.filter(pk=party.id)
    honest = stored.values("deck", "commitment", "spades").get()
    other = honest["deck"][::-1]
    forged = commitment_to(stored.get().salt, other)

    for tampering, mismatch in [
        ({"deck": other}, "The salt and deck do not give the commitment."),
        ({"deck": other, "commitment": forged}, "The commitment is not the one that the table was shown."),
        ({"deck": 7}, "The deck is not the 52 cards."),
        ({"spades": (honest["spades"] + 1) % 14}, "The penalties are not those of the cards turned."),
    ]:
        stored.update(**honest | tampering)
        text = page_of(moderator, party).text
        assert mismatch in text
        assert "matches its commitment" not in text


def what_staff_see(operator, party):
    pages = [page_of(operator, party), operator.open(GAMES), page_of(operator, party).submit("#abort")]
    for page in pages:
        assert page.status == 200
        for token in page.html.select("[name=csrfmiddlewaretoken]"):
            token.decompose()
    return [str(page.html) for page in pages]


def test_no_page_depends_on_the_cards_in_play(moderator, trio):
    party = Party.gather(trio).start()
    party.step()
    before, cards_before = what_staff_see(moderator, party), party.view()["you"]["cards"]

    hand = snapshots.load(party.id).state.hand
    swapped = (*hand.cards[1:], hand.cards[0])
    rewrite_state(party, hand=replace(hand, cards=swapped))
    Hand.objects.update(deal=swapped)
    assert Hand.objects.get().passes.update(card="2C") == 1

    assert party.view()["you"]["cards"] != cards_before
    assert what_staff_see(moderator, party) == before


def test_no_page_depends_on_an_undrawn_deck(moderator, trio):
    party = Party.gather(trio).start()
    commitment = party.play_until("revealing")["punishment"]["commitment"]
    before = what_staff_see(moderator, party)

    punishment = snapshots.load(party.id).state.punishment
    rewrite_state(party, punishment=replace(punishment, deck=punishment.deck[::-1], salt="another"))

    assert what_staff_see(moderator, party) == before
    assert commitment in before[0]


def test_odd_queries_neither_probe_secrets_nor_break_the_list(moderator, trio):
    Party.gather(trio).start()

    for probe in ("state__contains=AS", "wakes=x", "due_at__gt=2020-01-01", "hands__deal__0=AS", "events__type=x"):
        assert moderator.open(f"{GAMES}?{probe}").status == 400
    for name in ("q", "player", "phase", "overdue", "live", "o", "p"):
        for value in ("\0", "9" * 40, "'<é"):
            assert moderator.open(f"{GAMES}?{name}={quote(value)}").status == 200
    assert moderator.open(f"{GAMES}%00/change/").status == 404


def test_not_even_the_owner_edits_adds_or_deletes_a_game(owner, trio):
    party = Party.gather(trio).start()
    before = party.view()

    assert owner.open(f"{GAMES}add/").status == owner.open(f"{GAMES}{party.id}/delete/").status == 403
    assert not owner.open(GAMES).html.select("option[value=delete_selected]")
    assert page_of(owner, party).submit("#abort", action="_save").status == 403
    assert party.view() == before


@pytest.mark.parametrize("damage", [{"state": "{"}, {"format": 99}])
def test_an_unreadable_game_is_listed_and_explained(moderator, trio, damage):
    party = Party.gather(trio).start()
    Game.objects.update(**damage)

    page = moderator.open(GAMES).follow(party.id[:8])

    assert "stored state cannot be read" in page.text
    assert len(rows(page, "#agreements")) == 3


def test_the_list_makes_as_many_queries_for_100_games_as_for_5(moderator, trio):
    Party.gather(trio)
    game, seats = Game.objects.values().get(), list(Seat.objects.values("number", "player_id"))
    del game["id"]

    def queries_with(total):
        codes = range(Game.objects.count(), total)
        copies = Game.objects.bulk_create(Game(**game | {"code": str(code)}) for code in codes)
        Seat.objects.bulk_create(Seat(game=copy, **seat) for copy in copies for seat in seats)
        with CaptureQueriesContext(connection) as queries:
            assert len(moderator.open(GAMES).rows) == min(total, 50)
        return len(queries)

    assert queries_with(5) == queries_with(100)
