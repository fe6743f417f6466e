"""What migrating does to a Moderators group that exists."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.core.management.sql import emit_post_migrate_signal

from games.apps import MODERATORS_MAY

ALL = set().union(*MODERATORS_MAY.values())
OF_TOURNAMENTS = set(MODERATORS_MAY["tournaments"])

catch_up = import_module("tournaments.migrations.0004_moderators_from_1_0_0").grant


def granted():
    return set(Group.objects.get().permissions.values_list("codename", flat=True))


def edit(owner, codenames):
    chosen = Permission.objects.filter(codename__in=codenames).values_list("pk", flat=True)
    owner.open(f"/admin/auth/group/{Group.objects.get().pk}/change/").submit(permissions=list(chosen))


def as_in_1_0_0():
    Permission.objects.filter(content_type__app_label="tournaments").delete()


def test_it_gains_what_a_migration_creates_and_nothing_that_was_taken_away(db):
    as_in_1_0_0()
    Group.objects.get().permissions.remove(Permission.objects.get(codename="change_player"))

    emit_post_migrate_signal(0, False, "default")
    assert granted() == ALL - {"change_player"}

    Group.objects.get().permissions.remove(Permission.objects.get(codename="add_season"))
    emit_post_migrate_signal(0, False, "default")
    assert granted() == ALL - {"change_player", "add_season"}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        pytest.param([], ALL, id="untouched"),
        pytest.param([{"view_game"}], {"view_game"} | OF_TOURNAMENTS, id="narrowed"),
        pytest.param([{"view_season"}], {"view_season"}, id="given some"),
        pytest.param([ALL, ALL - OF_TOURNAMENTS], ALL - OF_TOURNAMENTS, id="given and taken away"),
    ],
)
def test_one_that_came_through_1_1_0_gains_what_it_missed_unless_its_operator_has_decided(owner, edits, expected):
    as_in_1_0_0()
    create_permissions(apps.get_app_config("tournaments"), verbosity=0)
    for codenames in edits:
        edit(owner, codenames)

    catch_up(apps, None)

    assert granted() == expected
