"""The Moderators group of each release's recorded database."""

import pytest

from games.apps import MODERATORS_MAY
from tests.release.test_earlier_databases import DUMPS, restore

ALL = set().union(*MODERATORS_MAY.values())
TAKE_AWAY = "DELETE FROM auth_group_permissions WHERE permission_id IN (SELECT id FROM auth_permission WHERE {});"
LIST = (
    "from django.contrib.auth.models import Group; print(*(p.codename for p in Group.objects.get().permissions.all()))"
)


@pytest.mark.needs("postgres")
@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_an_upgrade_grants_what_is_new_and_gives_nothing_back(stack, dump, tmp_path):
    taken = {"change_player", *(() if dump.stem.startswith("1.0.0") else MODERATORS_MAY["tournaments"])}
    statement = TAKE_AWAY.format(" OR ".join(f"codename = '{each}'" for each in taken))
    if dump.stem.endswith("-postgresql"):
        statement = f"SET search_path = public; {statement}"
    (edited := tmp_path / dump.name).write_text(f"{dump.read_text()}\n{statement}")
    restore(stack, edited)

    stack.manage("migrate", check=True)

    assert set(stack.manage("shell", "--no-imports", "--command", LIST, check=True).stdout.split()) == ALL - taken
