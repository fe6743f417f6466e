import pytest

from games.services import account_effects, cleanup
from players.models import AccessPolicy, Player
from tests.support.tournaments import Night, show_up
from tournaments import entering, organising

UNSEATED = {"agreed": False, "left": False, "banned": False, "game": None, "table": None, "table_phase": None}


def test_a_new_tournament_has_its_defaults(api, organiser):
    answer = organiser.post("/tournaments", {"name": "Club night"})
    made = answer.json

    assert (answer.status, made["phase"], made["rounds"], made["round"], made["table_size"]) == (201, "open", 3, 0, 5)
    assert (made["entrants"], made["tables"], made["you"], made["organising"]) == ([], [], None, True)
    assert (made["terms"]["plan"], made["organiser"]["username"]) == ("gentle", "organiser")
    assert organiser.everything("/tournaments") == [made]
    assert api.guest().post("/tournaments", {"name": "Mine"}).refusal == "not_allowed"
    assert organiser.post("/tournaments", {"rounds": 21, "table_size": 2}).invalid_fields == [
        "name",
        "rounds",
        "table_size",
    ]


def test_a_repeated_request_makes_one_tournament(organiser):
    first, again = (organiser.post("/tournaments", {"name": "One"}, key="k") for _ in range(2))

    assert (again.status, again.json, again.headers["Idempotent-Replayed"]) == (201, first.json, "true")
    assert organiser.post("/tournaments", {"name": "Two"}, key="k").refusal == "idempotency_key_reused"


def test_one_key_can_make_both_a_game_and_a_tournament(organiser):
    answers = [organiser.post("/games", key="k"), organiser.post("/tournaments", {"name": "One"}, key="k")]

    assert [(each.status, "Idempotent-Replayed" in each.headers) for each in answers] == [(201, False)] * 2


def test_a_refused_request_keeps_no_key_and_an_expired_key_is_new(organiser, clock):
    night = Night(organiser)
    assert night.do("rounds", key="k").refusal == "too_few_players"
    assert night.do("finish", key="k").ok["phase"] == "finished"
    first = organiser.post("/tournaments", {"name": "One"}, key="k").ok

    clock.advance(24 * 3600 * 1000 + 1)

    assert organiser.post("/tournaments", {"name": "One"}, key="k").ok["id"] != first["id"]


def test_an_organiser_has_only_so_many_and_a_tournament_only_so_many_entrants(organiser, people, monkeypatch):
    monkeypatch.setattr(organising, "MOST_UNFINISHED", 1)
    monkeypatch.setattr(entering, "MOST_ENTRANTS", 2)
    night = Night(organiser, people[:2])

    assert people[2].post("/tournaments/join", {"code": night.code}).refusal == "tournament_full"
    assert organiser.post("/tournaments", {"name": "Another"}).refusal == "too_many_tournaments"


def test_the_code_is_taken_as_people_type_it_or_in_its_link(api, organiser):
    night, guest = Night(organiser), api.guest()

    for typed in (f" {night.code[:4].lower()}-{night.code[4:]} ", night.view()["join_url"]):
        assert guest.post("/tournaments/join", {"code": typed}).ok["you"] == UNSEATED
    assert [each["id"] for each in api.everything(f"/tournaments?code={night.code.lower()}")] == [night.id]
    assert len(night.view()["entrants"]) == 1


def test_wrong_codes_count_as_guesses(api, night):
    guesser = api.guest()
    for _ in range(10):
        assert guesser.post("/tournaments/join", {"code": "BBBBBBB"}).refusal == "not_found"
        assert guesser.get(f"{night.path}?code=BBBBBBB").refusal == "not_found"

    assert guesser.get(f"/tournaments?code={night.code}").refusal == "throttled"


def test_entrants_who_share_a_name_are_told_apart(api, organiser):
    night = Night(organiser, [api.guest("Sova") for _ in range(3)])

    assert [each["label"] for each in night.view()["entrants"]] == ["Sova", "Sova 2", "Sova 3"]
    assert {each["label"] for each in night.standings()} == {"Sova", "Sova 2", "Sova 3"}


def test_other_terms_need_everyones_word_again_and_a_name_does_not(night, people):
    same = {"name": "Friday", "rounds": 5, "table_size": 3, "plan": "gentle", "options": {"turn_seconds": 30}}
    assert night.organiser.patch(night.path, same).ok["terms"]["revision"] == 1

    for revision, change in enumerate(({"plan": "fitness"}, {"options": {"losses_to_end": 2}}), start=2):
        changed = night.organiser.patch(night.path, change).ok
        assert (changed["terms"]["revision"], {each["agreed"] for each in changed["entrants"]}) == (revision, {False})
        assert people[0].post(f"{night.path}/agree", {"revision": revision - 1}).refusal == "terms_changed"
        assert people[0].post(f"{night.path}/agree", {"revision": revision}).ok["you"]["agreed"]

    assert night.do("rounds").refusal == "too_few_players"


def test_a_leaver_keeps_their_points_and_can_come_back_but_someone_removed_cannot(night, people):
    night.play_a_round()
    points = night.points()

    people[0].post(f"{night.path}/leave").ok
    night.organiser.delete(f"{night.path}/players/{people[1].player['id']}").ok

    assert night.points() == points
    assert {person for party in night.seat() for person in party.people} == set(people[2:])
    assert night.enter(people[0])["you"] == UNSEATED | {"agreed": True}
    assert people[1].post("/tournaments/join", {"code": night.code}).refusal == "not_allowed"


def test_a_table_waits_no_more_for_a_leaver_and_a_started_game_keeps_them(night):
    waiting, playing = night.seat()
    show_up(waiting, [0, 2, 3]), show_up(playing)

    assert waiting.people[1].post(f"{night.path}/leave").ok["you"]["game"] is None
    assert playing.people[1].post(f"{night.path}/leave").ok["you"]["game"] == playing.id

    assert (waiting.view()["phase"], len(waiting.view()["seats"])) == ("passing", 3)
    assert not playing.view()["seats"][1]["left"]


@pytest.mark.parametrize("was_there", [True, False])
def test_someone_who_is_let_back_in_has_their_seat_again_unless_the_table_has_started(night, was_there):
    waiting, started = night.seat()
    show_up(waiting, [1] * was_there)
    for party in (waiting, started):
        night.organiser.delete(f"{night.path}/players/{party.people[1].player['id']}").ok
        night.organiser.delete(f"{night.path}/bans/{party.people[1].player['id']}").ok
    show_up(started, [0, 2, 3])

    assert night.enter(waiting.people[1])["you"]["game"] == waiting.id
    assert night.enter(started.people[1])["you"]["game"] is None

    back = night.view()["tables"][0]["players"][1]
    assert (back["present"], back["left"]) == (was_there, False)
    assert waiting.view()["seats"][1]["agreed"] == was_there
    show_up(waiting).play_until("finished")
    assert sum(night.points()[person.player["id"]] for person in waiting.people) == 4


def test_coming_back_does_not_get_round_a_ban_from_the_table(night):
    party, _ = night.seat()
    person = party.people[1]
    night.organiser.delete(f"{party.path}/players/{person.player['id']}?ban=true").ok

    person.post(f"{night.path}/leave").ok

    assert night.enter(person)["you"]["game"] is None


def test_members_only_keeps_guests_out_of_the_next_round(api, organiser, people):
    guest = api.guest()
    night = Night(organiser, [*people[:3], guest])

    AccessPolicy(members_only=True).save()

    assert set(night.seat()[0].people) == set(people[:3])
    assert guest.get(night.path).refusal == "members_only"


def test_an_adopted_guests_entry_and_points_go_along(api, organiser, people):
    guest = api.guest()
    night = Night(organiser, [guest, *people[:2]])
    night.play_a_round()
    night.enter(people[2])
    points = night.points()

    assert people[1].post("/me/adopt", {"token": guest.token}).refusal == "shared_a_game"
    people[3].post("/me/adopt", {"token": guest.token}).ok

    points[people[3].player["id"]] = points.pop(guest.player["id"])
    assert night.points() == points
    assert people[3].get(night.path).ok["you"]["agreed"]


@pytest.mark.parametrize(("days", "phase"), [(6.9, "open"), (7.1, "finished"), (40, "finished")])
def test_it_finishes_after_seven_idle_days(api, organiser, clock, days, phase):
    night = Night(organiser, [api.guest()])
    clock.advance(round(days * 86_400_000))

    cleanup.clean_up()

    assert night.view()["phase"] == phase
    assert Player.objects.filter(guest=True).count() == (days < 30)


def test_a_full_tournament_has_room_again_once_someone_goes_who_was_never_seated(organiser, people, monkeypatch):
    monkeypatch.setattr(entering, "MOST_ENTRANTS", 3)
    night = Night(organiser, people[:3])
    organiser.delete(f"{night.path}/players/{people[0].player['id']}").ok
    night.enter(people[3])
    night.play_a_round()
    people[3].post(f"{night.path}/leave").ok

    assert set(night.points()) == {person.player["id"] for person in people[1:4]}
    assert people[4].post("/tournaments/join", {"code": night.code}).refusal == "tournament_full"


def test_max_players_is_each_tables_own_and_needs_nobodys_word(night):
    view = night.organiser.patch(night.path, {"options": {"max_players": 3}}).ok

    assert {entrant["agreed"] for entrant in view["entrants"]} == {True}


def test_members_start_without_a_guest_who_was_there_before_guests_were_barred(api, organiser, people):
    guest = api.guest()
    (party,) = Night(organiser, [guest, *people[:3]]).seat()
    show_up(party, [party.people.index(guest)])
    AccessPolicy(members_only=True).save()

    show_up(party, [seat for seat, person in enumerate(party.people) if person is not guest])

    view = people[0].get(party.path).ok
    assert (view["phase"], len(view["seats"])) == ("passing", 3)


@pytest.mark.parametrize(("fate", "phase"), [(account_effects.erase, "finished"), (account_effects.suspend, "playing")])
def test_it_ends_when_its_organiser_is_gone_for_good(night, people, fate, phase):
    show_up(night.seat()[0])

    fate(Player.objects.get(username="organiser"))

    view = people[0].get(night.path).ok
    assert (view["phase"], [table["phase"] for table in view["tables"]]) == (phase, ["passing", "aborted"])
