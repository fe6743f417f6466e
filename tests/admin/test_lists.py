"""What all the admin's lists do alike."""

import pytest
from django.contrib import admin
from django.urls import reverse

from tests.support.tables import Party
from vatra_service.admin.base import BaseAdmin


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("players/player/?standing", "Suspended"),
        ("games/game/?phase", "FINISHED"),
        ("games/game/?overdue", "Yes"),
        ("games/game/?live", "Yes"),
        ("games/punishment/?status", "Owed"),
        ("games/statistics/?guest", "Yes"),
    ],
)
def test_a_choice_is_read_in_any_case_and_a_bad_one_is_explained(owner, trio, query, value):
    Party.gather(trio)

    chosen, bad = owner.open(f"/admin/{query}={value}"), owner.open(f"/admin/{query}=x%00")

    assert chosen.rows == owner.open(f"/admin/{query}={value.lower()}").rows
    assert "must be one of" not in chosen.text
    assert "must be one of" in bad.text
    assert bad.rows == []


def test_every_list_denies_lookups_that_it_does_not_offer():
    for page in admin.site._registry.values():
        assert isinstance(page, BaseAdmin)
        assert not page.lookup_allowed("pk__gt", "1")


@pytest.mark.parametrize("selected", ["x", "9" * 30])
def test_a_selection_that_is_no_number_is_explained(owner, selected):
    groups = owner.open(reverse("admin:auth_group_changelist"))

    page = groups.submit("#changelist-form", action="delete_selected", _selected_action=[selected], index=0)

    assert "not rows of this list" in page.text
