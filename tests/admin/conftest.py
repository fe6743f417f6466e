import pytest
from django.contrib.auth.models import Group

from players.models import Player
from tests.support.admin import Operator
from tests.support.api import PASSWORD


@pytest.fixture
def owner(api):
    Player.objects.create_superuser("owner", PASSWORD)
    return Operator("owner")


@pytest.fixture
def moderator(api):
    staff = Player.objects.get(pk=api.register("moderator").player["id"])
    staff.is_staff = True
    staff.save()
    staff.groups.add(Group.objects.get(name="Moderators"))
    return Operator("moderator")
