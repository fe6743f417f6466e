"""A remembered state saves a read, and changes no answer."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from games.engine import state_cache
from games.live import installation, news
from games.models import Game
from games.rules.evolve import replay
from games.selectors import snapshots
from tests.support.tables import Party


@pytest.fixture
def party(trio):
    return Party.gather(trio).deal("QS QH QD QC / AS AH AD AC / KS KH KD KC")


def remember(table):
    state_cache.delete(table.id)
    state_cache.put(table)


def test_a_state_from_before_the_last_move_changes_no_answer(party):
    before = snapshots.load(party.id)
    party.do(0, "pass", {"card": "QS"}).ok

    remember(before)
    assert party.do(0, "pass", {"card": "QH"}).refusal == "not_your_turn"  # which the old state would allow
    remember(before)
    assert party.do(1, "pass", {"card": "QS"}).ok["hand"]["passes"] == 2  # which it would refuse


def test_a_refusal_is_given_although_others_keep_the_game_in_memory(party, monkeypatch):
    monkeypatch.setattr(state_cache, "delete", lambda game_id: None)
    state_cache.put(snapshots.load(party.id))

    assert party.do(0, "slam", {"fire_id": "none"}).status == 409


def test_a_copys_state_of_the_same_version_is_never_stored(party):
    party.do(0, "pass", {"card": "QS"}).ok
    ours = snapshots.load(party.id)
    hand = ours.state.current_hand
    cards = (("QS", "QD", "QC"), ("AS", "AH", "AD", "AC", "QH"), hand.cards[2])
    remember(replace(ours, stamp=ours.stamp + 1, state=replace(ours.state, hand=replace(hand, cards=cards))))

    assert party.do(1, "pass", {"card": "AS"}).ok["you"]["cards"] == ["AH", "AD", "AC", "QS"]

    state = snapshots.load(party.id).state
    assert replay(snapshots.logged_events(party.id, 0, state.seq)) == state


def test_every_write_draws_a_new_stamp(party):
    stamps = {Game.objects.get().stamp}
    for seat in (0, 1):
        party.do(seat, "pass", {"card": "QS"}).ok
        stamps.add(Game.objects.get().stamp)

    assert len(stamps) == 3


def test_a_new_name_is_never_remembered_wrongly(party):
    party.people[1].patch("/me", {"display_name": "Renamed"}).ok

    assert party.do(0, "pass", {"card": "QS"}).ok["seats"][1]["display_name"] == "Renamed"


def test_a_query_that_cannot_be_read_refuses_the_pass(party):
    assert party.people[0].post(f"{party.path}/pass?{'a&' * 1001}", {"card": "QS"}).refusal == "malformed"
    assert party.view()["hand"]["passes"] == 0


def test_a_revoked_token_cannot_tell_a_held_card_from_another(party):
    party.people[0].delete("/tokens/current").ok

    def guess(card):
        with CaptureQueriesContext(connection) as queries:
            answer = party.do(0, "pass", {"card": card}, headers={"X-Request-ID": "the-same"})
        return answer.status, list(answer.headers.items()), answer.content, len(queries)

    assert guess("QS") == guess("AS")


@pytest.mark.parametrize(("home", "heard"), [(b"ours", 1), (b"theirs", 0), (b"", 0)])
def test_only_this_installations_news_is_believed(party, monkeypatch, home, heard):
    monkeypatch.setattr(installation, "name", home)
    message = news.pack(news.News(snapshots.load(party.id), []))
    monkeypatch.setattr(installation, "name", b"ours")
    monkeypatch.setattr(news, "_THIS_PROCESS", b"0" * 32)

    assert len(list(news.from_others(message))) == heard
