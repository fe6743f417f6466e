"""A member's card, and the code that staff give to someone who has forgotten their password."""

import pytest
from django.contrib.admin.models import LogEntry

from players.models import Player
from tests.admin.test_importing_members import PLAYERS, codes
from tests.support.admin import Operator
from tests.support.api import PASSWORD
from tests.support.members import cards_for, scan
from tests.support.tables import Party

DAY_MS = 86_400_000


@pytest.fixture
def card(api):
    return cards_for(["Kos Crni"])["Kos Crni"]


def task(operator, username, name):
    return operator.open(f"{PLAYERS}{Player.objects.get(username=username).pk}/change/").follow(name)


def works(api, code):
    return api.post("/tokens", {"code": code}).status == 201


def test_a_card_works_again_and_again_for_a_year(api, card, clock):
    member = scan(api, card)
    member.post("/me/sign-in-codes").ok
    member.delete("/tokens/current").ok
    clock.advance(365 * DAY_MS - 1)

    session = api.post("/tokens", {"code": card}).ok

    assert (session["may_set_password"], session["has_password"]) == (True, False)
    clock.advance(1)
    assert not works(api, card)


@pytest.mark.parametrize(
    "end",
    [
        lambda member, staff: member.patch("/me", {"password": PASSWORD}).ok,
        lambda member, staff: task(staff, "kos-crni", "Give a sign-in code").submit(),
        lambda member, staff: staff.open(PLAYERS).act("print_cards", member.player["id"]).submit(),
        lambda member, staff: task(staff, "kos-crni", "Reset password").submit(new_password=PASSWORD, again=PASSWORD),
        lambda member, staff: task(staff, "kos-crni", "Revoke tokens").submit(),
    ],
    ids=["a password", "another code", "another card", "a reset", "revoking"],
)
def test_a_card_is_ended_by(api, card, moderator, end):
    end(scan(api, card), moderator)

    assert not works(api, card)


def test_a_card_waits_out_a_suspension(api, card, moderator):
    task(moderator, "kos-crni", "Suspend").submit()
    assert api.post("/tokens", {"code": card}).refusal == "account_suspended"

    task(moderator, "kos-crni", "Restore").submit()

    assert works(api, card)


@pytest.mark.parametrize(("days", "uses"), [(29, [True, False]), (30, [False, False])])
def test_a_code_for_an_account_with_a_password_works_once_within_thirty_days(api, moderator, clock, days, uses):
    api.register("ana")
    page = task(moderator, "ana", "Give a sign-in code").submit()
    assert "It works once" in page.text

    clock.advance(days * DAY_MS)

    assert [works(api, codes(page)[0]) for _ in range(2)] == uses


def test_nobody_uses_a_code_from_staff_unnoticed(api, trio, owner):
    ana = trio[0]
    Player.objects.filter(username="ana").update(is_staff=True)
    (code,) = codes(task(owner, "ana", "Give a sign-in code").submit())
    party, program, in_the_admin = Party.gather(trio).start(), ana.scoped("play"), Operator("ana")

    scan(api, code)

    assert [each.get(party.path).refusal for each in (ana, program)] == ["not_authenticated"] * 2
    assert in_the_admin.open("/admin/").html.select_one("#login-form")


def test_reloading_the_codes_page_shows_the_same_code_and_asking_again_a_new_one(api, card, moderator, clock):
    form = task(moderator, "kos-crni", "Give a sign-in code")
    shown = form.submit()
    assert "until you choose a password" in shown.text
    clock.advance(DAY_MS)

    assert codes(form.submit()) == codes(shown)
    assert works(api, codes(shown)[0])
    assert LogEntry.objects.filter(change_message="Gave a sign-in code.").count() == 1

    (newer,) = codes(task(moderator, "kos-crni", "Give a sign-in code").submit())
    assert "used or replaced" in form.submit().text
    assert [works(api, code) for code in (codes(shown)[0], newer)] == [False, True]
