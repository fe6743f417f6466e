"""Searching the penalties of every table, each of which has its own copy."""

import re

import pytest
from django.db import connection

from games.models import PunishmentPlan, Terms
from tests.support.tournaments import Night

LIST = "/admin/games/terms/"
CHORES = {"spades": "Sweep", "hearts": "Cook", "diamonds": "Shop", "clubs": "Wash up"}


def copy_of_a_plan(times=1, **changes):
    terms = [PunishmentPlan.objects.get(slug="gentle").as_terms() for _ in range(times)]
    Terms.objects.filter(pk__in=[each.pk for each in Terms.objects.bulk_create(terms)]).update(**changes)


def test_each_copy_is_found_by_its_own_texts_whatever_its_plan_says_now(moderator):
    copy_of_a_plan(3)
    copy_of_a_plan(2, clubs="Očisti čaše")
    copy_of_a_plan(translations={"hr": {"hearts": "Skuhaj ČAJ"}})
    Terms.objects.create(**CHORES, translations={"hr": {"spades": "Pometi čađu"}})
    expected = {"grimasu": 5, "OCISTI": 2, "skuhaj caj": 1, "cadju": 1, "ča": 4, "sweep cook": 0, "hearts": 0}

    assert {typed: len(moderator.open(f"{LIST}?q={typed}").rows) for typed in expected} == expected


def test_more_copies_of_a_plan_cost_no_more_matching(moderator):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite's matching can be counted.")
    matched = []

    def matches(pattern, text):
        matched.append(text)
        return text is not None and bool(re.search(pattern, text))

    def cost():
        matched.clear()
        moderator.open(f"{LIST}?q=nothing")
        return len(matched)

    connection.connection.create_function("regexp", 2, matches)
    copy_of_a_plan()
    with_one = cost()
    copy_of_a_plan(30)

    assert cost() == with_one > 0


def test_a_tournaments_terms_say_whose_they_are(moderator, trio):
    Night(trio[0], name="<b>Friday</b>", penalties=CHORES)

    found = moderator.open(f"{LIST}?q=sweep")

    assert "Tournament: <b>Friday</b>" in found.rows[0]
    assert "Organiser" in found.follow("<b>Friday</b>").text
