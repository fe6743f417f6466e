"""The clean-up deletes lobbies in which nothing was ever dealt, unless something still needs them."""

from datetime import timedelta

import pytest

from games import engine
from games.models import Agreement, Event, Game, Receipt, Terms
from games.selectors import snapshots
from games.services.cleanup import UNPLAYED_LOBBY_LIFETIME, clean_up
from notifications import cleanup as feed_cleanup
from notifications.feed import reading
from players.models import Player
from tests.support.admin import Operator
from tests.support.api import PASSWORD
from tests.support.tables import Party
from tests.support.tournaments import Night
from vatra_service.common.clock import now

MOMENT = timedelta(milliseconds=1)


@pytest.fixture
def clean_up_after(clock):
    def wait_and_clean(time=UNPLAYED_LOBBY_LIFETIME + MOMENT):
        clock.ms += time // MOMENT
        feed_cleanup.clean_up()
        clean_up()

    return wait_and_clean


def stored():
    return {str(each) for each in Game.objects.values_list("pk", flat=True)}


def left(person, path="/games", **setup):
    game_id = person.post(path, setup).ok["id"]
    person.post(f"/games/{game_id}/leave").ok
    assert Game.objects.get(pk=game_id).phase == "aborted"
    return game_id


def timed_out(person, game_id, clock):
    clock.advance(3_700_000)
    engine.catch_up(snapshots.load(game_id))
    assert person.get(f"/games/{game_id}").ok["phase"] == "aborted"
    return game_id


def rematch(person, game_id):
    return person.post(f"/games/{game_id}/rematch").ok["id"]


def test_nothing_is_left_of_a_visitor_who_opened_a_lobby_and_went(api, clean_up_after):
    visitor = api.guest()
    game_id = visitor.post("/games").ok["id"]
    visitor.patch(f"/games/{game_id}", {"plan": "traditional"}).ok
    visitor.post(f"/games/{game_id}/leave").ok

    clean_up_after(UNPLAYED_LOBBY_LIFETIME)
    assert (stored(), Terms.objects.count(), Player.objects.count()) == ({game_id}, 2, 1)
    clean_up_after(MOMENT)

    assert not any(model.objects.exists() for model in (Game, Event, Agreement, Terms, Player))


def test_lobbies_go_in_several_batches_and_their_registered_host_stays(trio, clock, clean_up_after, monkeypatch):
    monkeypatch.setattr("games.services.cleanup._BATCH", 2)
    ana = trio[0]
    waited = timed_out(ana, Party.gather(trio, bots=["easy"]).id, clock)
    for _ in range(4):
        left(ana)

    clean_up_after()

    assert stored() == set()
    assert ana.get(f"/games/{waited}").refusal == "not_found"


def test_a_game_that_was_dealt_stays_even_if_it_was_aborted(api, clean_up_after):
    party = Party.gather([api.guest() for _ in range(3)]).start()
    for seat in range(3):
        party.do(seat, "leave").ok
    assert Game.objects.get().phase == "aborted"

    clean_up_after()

    assert (stored(), Terms.objects.count(), Player.objects.count()) == ({party.id}, 1, 3)


def test_an_evening_keeps_the_lobbies_before_and_after_its_game(trio, clock, clean_up_after):
    ana = trio[0]
    before = timed_out(ana, Party.gather(trio).id, clock)
    (played,) = {rematch(each, before) for each in trio}
    Party(trio, played).start().play_until("finished")
    after = timed_out(ana, rematch(ana, played), clock)
    last = timed_out(ana, rematch(ana, after), clock)
    tally = ana.get(f"/games/{played}/tally").ok

    clean_up_after()

    assert stored() == {before, played, after, last}
    assert ana.get(f"/games/{played}/tally").ok == tally
    assert rematch(ana, played) not in (before, played, after, last)


def test_lobbies_that_only_lead_to_each_other_go_together_once_the_last_is_old(trio, clock, clean_up_after):
    ana = trio[0]
    first = timed_out(ana, ana.post("/games").ok["id"], clock)
    second = timed_out(ana, rematch(ana, first), clock)
    third = timed_out(ana, rematch(ana, second), clock)

    clean_up_after(UNPLAYED_LOBBY_LIFETIME - timedelta(minutes=30))
    assert stored() == {first, second, third}
    clean_up_after(timedelta(hours=1))
    assert (stored(), Terms.objects.count()) == (set(), 0)


def test_one_that_staff_called_off_stays_with_those_that_follow_it(trio, clock, clean_up_after):
    Player.objects.create_superuser("owner", PASSWORD)
    ana = trio[0]
    called_off = ana.post("/games").ok["id"]
    Operator("owner").open("/admin/games/game/").act("abort", called_off).submit()
    following = timed_out(ana, rematch(ana, called_off), clock)
    left(ana)

    clean_up_after()

    assert stored() == {called_off, following}


def test_one_with_a_programs_reference_stays(trio, clean_up_after):
    noted = left(trio[0], reference="channel 42")

    clean_up_after()

    assert stored() == {noted}


def test_a_tournament_keeps_its_tables_and_its_terms(trio, clean_up_after):
    called_off, never_seated = Night(trio[0], trio), Night(trio[1])
    (table,) = called_off.seat()
    called_off.do("finish").ok

    clean_up_after()

    assert (stored(), Game.objects.get().phase) == ({table.id}, "aborted")
    assert called_off.view()["terms"] == never_seated.view()["terms"]


def test_one_stays_until_the_feed_has_forgotten_it(trio, clock, clean_up_after):
    game_id = left(trio[0])

    clock.ms += 2 * UNPLAYED_LOBBY_LIFETIME // MOMENT
    clean_up()
    assert [entry.data.game for entry in reading.page_after(0).results] == [game_id]

    clean_up_after(MOMENT)
    assert (stored(), reading.page_after(0).results) == (set(), [])


def test_one_stays_while_a_repeated_request_would_answer_with_it(trio, clock, clean_up_after):
    game_id = left(trio[0])
    clock.ms += UNPLAYED_LOBBY_LIFETIME // MOMENT
    Receipt.objects.create(player_id=trio[0].player["id"], key="late", subject=game_id, created_at=now())

    clean_up_after(MOMENT)
    assert stored() == {game_id}
    clean_up_after(timedelta(days=1))
    assert stored() == set()
