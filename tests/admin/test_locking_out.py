"""Sign-in codes from staff, and what ends a player's access."""

import pytest

from players import accounts, passwords
from players.models import AccessPolicy, Player
from tests.support.api import PASSWORD, Api
from tests.support.tables import Party

PLAYERS = "/admin/players/player/"
SETS = "QS QH QD QC / AS AH AD AC / KS KH KD KC"


def page_of(operator, username):
    return operator.open(f"{PLAYERS}{Player.objects.get(username=username).pk}/change/")


def do(operator, task, username):
    return page_of(operator, username).follow(task).submit()


def give_a_code(operator, username):
    return do(operator, "Give a sign-in code", username).html.select_one(".sign-in-card code").text


def test_a_player_who_forgot_their_password_chooses_a_new_one_with_a_code(api, trio, moderator, clock):
    code = give_a_code(moderator, "ana")
    clock.advance(29 * 86_400_000)
    session = api.post("/tokens", {"code": code}).ok
    ana = Api(token=session["token"])

    ana.patch("/me", {"password": "my own choice"}).ok

    assert session["may_set_password"]
    api.post("/tokens", {"username": "ana", "password": "my own choice"}).ok
    assert trio[0].get("/me").status == 401
    assert ana.patch("/me", {"password": "and once more"}).invalid_fields == ["current_password"]


def test_a_staff_code_lasts_thirty_days_and_is_not_logged(api, trio, owner, clock):
    code = give_a_code(owner, "ana")
    log = owner.open("/admin/admin/logentry/").text
    assert "Gave a sign-in code." in log
    assert code not in log
    clock.advance(30 * 86_400_000)
    assert api.post("/tokens", {"code": code}).status == 401


def test_a_moderators_code_gives_nothing_once_its_player_is_made_staff(api, trio, owner, moderator):
    used = Api(token=api.post("/tokens", {"code": give_a_code(moderator, "ana")}).ok["token"])
    unused = give_a_code(moderator, "ana")
    page_of(owner, "ana").submit(is_staff="on", is_superuser="on")
    assert api.post("/tokens", {"code": unused}).status == 401
    assert used.patch("/me", {"password": "my own choice"}).invalid_fields == ["current_password"]


def test_a_token_that_is_revoked_while_its_new_password_is_hashed_sets_none(api, trio, owner, monkeypatch):
    ana = Api(token=api.post("/tokens", {"code": give_a_code(owner, "ana")}).ok["token"])
    monkeypatch.setattr(
        passwords, "hashed", lambda _: accounts.sign_out_everywhere(Player.objects.get(username="ana")) or "x"
    )
    assert ana.patch("/me", {"password": "my own choice"}).status == 401
    api.post("/tokens", {"username": "ana", "password": PASSWORD}).ok


def test_a_code_is_not_for_an_opponent_nor_from_a_moderator_for_staff(api, trio, owner, moderator):
    playing = Api(**api.post("/tokens", {"username": "moderator", "password": PASSWORD}).ok)
    Party.gather([playing, trio[0]])
    assert "You share an unfinished game" in page_of(moderator, "ana").follow("Give a sign-in code").text
    assert moderator.open(f"{PLAYERS}{Player.objects.get(username='owner').pk}/tasks/code/").status == 403
    assert give_a_code(owner, "moderator")


@pytest.mark.parametrize("tasks", [["Revoke tokens"], ["Suspend", "Restore"]])
def test_an_admin_session_ends_with_the_tokens(owner, moderator, tasks):
    for task in tasks:
        do(owner, task, "moderator")
    assert moderator.open(PLAYERS).html.select("#login-form")
    assert not owner.open(PLAYERS).html.select("#login-form")


@pytest.mark.parametrize("restored", [False, True])
def test_someone_suspended_in_a_hand_owes_nothing_for_losing_it(trio, owner, clock, restored):
    party = Party.gather(trio).deal(SETS)
    do(owner, "Suspend", "cleo")
    if restored:
        do(owner, "Restore", "cleo")
    party.do(1, "fire").ok
    party.slam(0).ok
    clock.run(120_000)

    drawn = party.view()["punishment"]
    assert (drawn["loser"], drawn["status"], any(drawn["tally"].values())) == (2, "forgiven", True)
    assert "player_left" in [event["type"] for event in party.events()]
    assert "Nothing can be owed" in owner.open("/admin/games/punishment/").act("reopen", party.id).text


def test_someone_suspended_after_leaving_a_hand_owes_nothing_for_losing_it_either(trio, owner, clock):
    party = Party.gather(trio).deal(SETS)
    party.do(2, "leave").ok
    do(owner, "Suspend", "cleo")
    party.do(1, "fire").ok
    party.slam(0).ok
    clock.run(120_000)

    drawn = party.view()["punishment"]
    assert (drawn["loser"], drawn["status"], any(drawn["tally"].values())) == (2, "forgiven", True)


def test_a_suspension_does_not_undo_a_race_that_was_lost_before_it(trio, owner, clock):
    party = Party.gather(trio).deal(SETS)
    party.do(1, "fire").ok
    for seat in (0, 2):
        clock.advance(200)
        party.slam(seat).ok
    question = page_of(owner, "cleo").follow("Suspend")
    assert "What they have already lost stays owed" in question.text
    question.submit()
    clock.run(120_000)
    assert party.view()["punishment"]["status"] == "owed"


def test_players_are_suspended_in_bulk_after_a_question_and_staff_are_spared(trio, owner, moderator):
    ticked = Player.objects.exclude(username="cleo").values_list("pk", flat=True)
    question = moderator.open(PLAYERS).act("suspend", *ticked)
    assert {item.text for item in question.html.select(".account-task li")} == {"ana", "ben"}
    assert not Player.objects.exclude(suspended_at=None).exists()

    assert "Suspended 2 players." in question.submit().text

    assert [person.get("/me").status for person in trio] == [403, 403, 200]
    assert owner.open("/admin/admin/logentry/").text.count("Suspended the account.") == 2


@pytest.mark.parametrize(
    ("policy", "sentence"),
    [
        ({}, "Anyone can play, as a guest or with an account that they make. Anyone can read about"),
        ({"registration": False, "login_required": True}, "Anyone can play as a guest. Only staff make accounts."),
        ({"registration": False, "guests": False}, "and the guests who are here already."),
        ({"members_only": True}, "Anyone can make an account and play. Guests cannot."),
        ({"registration": False, "members_only": True}, "Only members can play, with accounts that staff make."),
    ],
)
def test_the_form_says_who_can_get_in(owner, policy, sentence):
    AccessPolicy.objects.update_or_create(defaults=policy)
    assert sentence in owner.open("/admin/players/accesspolicy/").text
