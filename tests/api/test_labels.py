import pytest

from players.models import Player
from tests.support.tables import Party


def labels(party):
    return [seat["label"] for seat in party.view()["seats"]]


def table_of(api, *names, bots=()):
    return Party.gather([api.guest(name) for name in names], bots)


@pytest.mark.parametrize(
    ("name", "double"),
    [
        ("Lark", "Lark"),
        ("Lark", "La\u200brk"),
        ("Lark", "L\u0430rk"),
        ("Lark", "LARK"),
        ("Lark", "Ｌａｒｋ"),
        ("Lark", "Lark\u2800"),
        ("Sky Lark", "Sky \u00a0Lark"),
        ("Lola", "LoIa"),
        ("Marten", "rnarten"),
        ("Željko", "Z\u030celjko"),
    ],
)
def test_a_name_that_could_pass_for_an_earlier_one_gets_a_number(api, name, double):
    party = table_of(api, name, double)
    assert labels(party) == [name, f"{double} 2"]
    assert party.view()["seats"][1]["display_name"] == double


def test_names_that_differ_are_left_alone(api):
    names = ["Lark", "Larks", "Željko", "Zeljko", "🦊", "🐺", "ثعلب", "火", "Ana", "Ena"]
    assert labels(table_of(api, *names)) == names


def test_a_number_is_never_one_that_somebody_has_in_their_name(api):
    assert labels(table_of(api, "Lark", "Lark", "Lark 2", "Lark")) == ["Lark", "Lark 3", "Lark 2", "Lark 4"]


def test_a_person_does_not_pass_for_a_bot(api):
    assert labels(table_of(api, "Ember (bot)", bots=["easy"])) == ["Ember (bot) 2", "Ember (bot)"]


def test_whoever_takes_anothers_name_in_a_game_gets_the_number(api):
    party = table_of(api, "Wren", "Lark", "Pike").start()
    party.people[0].patch("/me", {"display_name": "Lark"}).ok
    party.people[1].patch("/me", {"username": "lark", "password": "a long password"}).ok
    assert labels(party) == ["Lark 2", "Lark", "Pike"]


def test_records_name_the_winner_and_the_loser_by_their_labels(api):
    party = table_of(api, "Lark", "Lark", "Lark").start()
    drawn, called = party.play_until("finished")["punishment"], ["Lark", "Lark 2", "Lark 3"]
    history = f"/players/{party.people[0].player['username']}/games"
    [game] = party.people[0].everything(history)
    sides = [called[drawn[side]] for side in ("winner", "loser")]
    assert [seat["label"] for seat in game["seats"]] == called
    assert [game["punishment"][side]["label"] for side in ("winner", "loser")] == sides
    csv = party.people[0].get(f"{history}?format=csv").content.decode()
    assert csv.endswith('"Lark; Lark 2; Lark 3","{}","{}"\r\n'.format(*sides))


@pytest.mark.parametrize("blank", ["\u3164", "\u2800", "\ufe0f", "\u115f\u1160", "\uffa0 \u200d\u2800"])
def test_a_name_that_shows_as_nothing_is_refused_and_a_stored_one_gets_a_label(api, blank):
    assert api.post("/guests", {"display_name": blank}).invalid_fields == ["display_name"]
    ana = api.register("ana")
    Player.objects.update(display_name=blank)
    assert labels(Party.gather([ana])) == ["ana"]


@pytest.mark.parametrize("name", ["👩\u200d👩\u200d👧", "❤\ufe0f", "علی\u200cرضا", "⠇⠁⠗⠅"])
def test_joiners_and_braille_survive(api, name):
    assert labels(table_of(api, name)) == [name]


def test_whoever_takes_anothers_name_long_after_a_game_gets_the_number(api, trio):
    party, apart = Party.gather(trio).start(), Party.gather([*trio[:2], api.guest()]).start()
    party.play_until_settled()
    untouched = apart.play_until_settled()["seq"]

    trio[0].patch("/me", {"display_name": "CLEO"}).ok

    [game] = trio[2].everything("/players/cleo/games")
    assert [seat["label"] for seat in game["seats"]] == ["CLEO 2", "ben", "cleo"]
    assert apart.view()["seq"] == untouched


def test_whoever_adopts_a_guest_gets_the_number_in_the_guests_old_games(api, trio):
    party = Party.gather([api.guest("Wren"), *trio[1:]]).start()
    party.play_until_settled()

    api.register("double", display_name="cleo").post("/me/adopt", {"token": party.people[0].token}).ok

    assert [seat["label"] for seat in party.view(2)["seats"]] == ["cleo 2", "ben", "cleo"]
