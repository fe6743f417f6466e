import pytest
from django.contrib.auth.models import Group, Permission

from games.models import PunishmentPlan, Terms
from tests.support.tables import Party

PLANS = "/admin/games/punishmentplan/"
CROATIAN = {"Accept-Language": "hr"}
CHORES = {"name": "Chores", "slug": "chores", "spades": "Sweep", "hearts": "Cook", "diamonds": "Shop", "clubs": "Dust"}


def in_croatian(api, slug):
    plan = next(each for each in api.get("/punishment-plans", headers=CROATIAN).ok["results"] if each["slug"] == slug)
    return [plan["name"], *plan["penalties"].values()]


def spades(party):
    views = (party.people[0].get(party.path, headers=headers).ok for headers in ({}, CROATIAN))
    return [view["terms"]["penalties"]["spades"] for view in views]


def replace(operator, party, penalty, replacement):
    page = operator.open(f"/admin/games/terms/{Terms.objects.get(games=party.id).pk}/change/")
    return page.submit(penalty=penalty, replacement=replacement)


def test_staff_give_a_plans_texts_in_each_language(api, owner):
    owner.open(f"{PLANS}add/").submit(**CHORES, name_hr="Poslovi", spades_hr="Pometi\u202e")

    assert in_croatian(api, "chores") == ["Poslovi", "Pometi", "Cook", "Shop", "Dust"]


def test_editing_a_text_clears_its_translation_unless_that_is_edited_with_it(api, owner):
    page = owner.open(PLANS).follow("Fitness")

    page.submit(spades="Ten push-ups", hearts="Ten jumps", hearts_hr="Deset skokova", diamonds_hr="")
    owner.open(PLANS).follow("Fitness").submit(contact="on")

    assert in_croatian(api, "fitness") == [
        "Tjelovježba",
        "Ten push-ups",
        "Deset skokova",
        "One squat",
        "Jedan trbušnjak",
    ]


def test_saving_a_shipped_plan_leaves_its_translations_to_the_catalogues(owner):
    owner.open(PLANS).follow("Fitness").submit(contact="on")

    assert PunishmentPlan.objects.values_list("contact", "translations").get(slug="fitness") == (True, {})


@pytest.mark.parametrize("replacement", ["Naklon", "null", "123", '"č"'])
def test_a_translation_is_replaced_wherever_it_stands(trio, owner, replacement):
    party, other = (Party.gather(trio, setup={"plan": "fitness"}) for _ in range(2))
    copied = Party.gather(trio, setup={"penalties": dict.fromkeys(CHORES.keys() - {"name", "slug"}, "Jedan sklek")})
    assert len(owner.open("/admin/games/terms/?q=jedan+SKLEK").rows) == 3

    replace(owner, party, "Jedan sklek", replacement)

    assert spades(party) == spades(other) == ["One push-up", replacement]
    assert spades(copied) == [replacement, replacement]
    assert in_croatian(trio[0], "fitness")[1] == replacement
    assert "in 3 games" in replace(owner, party, replacement, "Mahni").text


def test_a_replaced_main_text_takes_its_translations_with_it(trio, owner):
    party = Party.gather(trio, setup={"plan": "fitness"})

    replace(owner, party, "One push-up", "Bow")

    assert spades(party) == ["Bow", "Bow"]
    assert in_croatian(trio[0], "fitness")[1::3] == ["Bow", "Jedan trbušnjak"]


def test_a_plans_translation_is_replaced_only_by_staff_who_may_change_plans(trio, moderator):
    party = Party.gather(trio, setup={"plan": "fitness"})

    assert "Ask an admin" in replace(moderator, party, "Jedan sklek", "Naklon").text
    assert spades(party) == ["One push-up", "Jedan sklek"]


def test_the_evidence_has_every_text_that_a_player_may_have_agreed_to(trio, moderator):
    party = Party.gather(trio, setup={"plan": "fitness"})

    assert "Spades One push-up Spades (hr) Jedan sklek" in moderator.open(f"/admin/games/game/{party.id}/change/").text


def test_staff_who_may_only_look_see_the_translations(moderator):
    Group.objects.get(name="Moderators").permissions.add(Permission.objects.get(codename="view_punishmentplan"))

    assert "Spades (hr): Jedan sklek" in moderator.open(PLANS).follow("Fitness").text
