"""Job 9: find overdue games, and apply their deadline or abort them."""

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group

from games.models import Game
from games.rules import absence
from tests.support.tables import Party

GAMES = "/admin/games/game/"
OVERDUE = f"{GAMES}?overdue=yes"


@pytest.fixture
def stuck(trio, clock):
    party = Party.gather(trio).start()
    clock.advance(36_000)
    return party


def page_of(operator, party):
    return operator.open(f"{GAMES}{party.id}/change/")


def stored_phase(party):
    return Game.objects.get(pk=party.id).phase


def logged():
    return list(LogEntry.objects.values_list("user__username", "object_id", "change_message"))


def test_a_game_is_overdue_once_its_deadline_is_more_than_five_seconds_past(moderator, trio, clock):
    party = Party.gather(trio).start()
    Party.gather(trio[:1])

    clock.advance(35_000)
    assert moderator.open(OVERDUE).rows == []
    clock.advance(1)
    assert [row[:8] for row in moderator.open(OVERDUE).rows] == [party.id[:8]]


@pytest.mark.parametrize("from_the_list", [True, False])
def test_applying_the_deadline_moves_the_game_on(moderator, stuck, from_the_list):
    if from_the_list:
        page = moderator.open(OVERDUE).act("apply_deadline", stuck.id)
    else:
        page = page_of(moderator, stuck).submit("#apply-deadline")

    assert "Applied the deadline of 1 game." in page.text
    assert moderator.open(OVERDUE).rows == []
    assert stuck.view()["hand"]["passes"] == 1
    assert logged() == [("moderator", stuck.id, "Applied the deadline of the game.")]


def test_a_deadline_that_has_not_passed_is_left_alone(moderator, trio):
    party = Party.gather(trio).start()
    before = party.view()

    assert "No chosen game is overdue." in moderator.open(GAMES).act("apply_deadline", party.id).text
    assert party.view() == before
    assert logged() == []


@pytest.mark.parametrize("from_the_list", [True, False])
def test_a_game_is_aborted_only_once_that_is_confirmed(moderator, stuck, from_the_list):
    if from_the_list:
        question = moderator.open(OVERDUE).act("abort", stuck.id)
    else:
        question = page_of(moderator, stuck).submit("#abort")
    assert stored_phase(stuck) == "passing"

    assert "Aborted 1 game." in question.submit().text
    assert stuck.view()["phase"] == "aborted"
    assert stuck.events()[-1]["reason"] == "staff"
    assert "Nothing was changed." in question.submit().text
    assert logged() == [("moderator", stuck.id, "Aborted the game.")]
    assert not page_of(moderator, stuck).html.select(".deal, #abort")


def test_a_game_whose_deadline_cannot_be_applied_can_still_be_aborted(moderator, stuck, monkeypatch):
    def fail(decision):
        raise ValueError("a fault that names a card")

    monkeypatch.setattr(absence, "expire", fail)

    page = page_of(moderator, stuck).submit("#apply-deadline")
    assert "It could not be moved on." in page.text
    assert "names a card" not in page.text

    page.submit("#abort").submit()
    assert stuck.view()["phase"] == "aborted"


def test_an_unreadable_game_does_not_hold_up_the_others(moderator, trio, stuck):
    unreadable = Party.gather(trio[:1])
    Game.objects.filter(pk=unreadable.id).update(state="{")

    page = moderator.open(GAMES).act("abort", stuck.id, unreadable.id).submit()

    assert f"Game {unreadable.id[:8]}: Its stored state cannot be read." in page.text
    assert stuck.view()["phase"] == "aborted"


def test_a_selection_that_is_no_id_is_explained(moderator, stuck):
    page = moderator.open(GAMES).submit("#changelist-form", action="abort", _selected_action=["\0"], index=0)

    assert "not rows of this list" in page.text


def test_staff_who_may_only_view_games_cannot_abort_them(moderator, stuck):
    question = page_of(moderator, stuck).submit("#abort")
    permissions = Group.objects.get(name="Moderators").permissions
    permissions.remove(permissions.get(codename="change_game"))

    assert question.submit().status == 403
    assert not page_of(moderator, stuck).html.select("#abort, #apply-deadline")
    assert stored_phase(stuck) == "passing"


def test_an_abort_that_cannot_be_logged_is_not_made(moderator, stuck, monkeypatch):
    monkeypatch.setattr("games.admin.games.GameAdmin.log_change", lambda *args: 1 / 0)

    assert "It could not be moved on." in page_of(moderator, stuck).submit("#abort").submit().text
    assert stored_phase(stuck) == "passing"
