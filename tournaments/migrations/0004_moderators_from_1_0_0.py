"""Upgrading from 1.0.0 to 1.1.0 made the tournaments' permissions, and did not give them to the Moderators group."""

from typing import Any

from django.db import migrations

CODENAMES = ("view_tournament", "change_tournament", "view_season", "add_season", "change_season")


def grant(apps: Any, schema_editor: Any) -> None:
    """Only where the operator cannot have given them and taken them away."""
    permissions = apps.get_model("auth", "Permission").objects
    group = apps.get_model("auth", "Group").objects.filter(name="Moderators").first()
    view_group = permissions.filter(content_type__app_label="auth", codename="view_group").first()
    if not group or not view_group or group.permissions.filter(content_type__app_label="tournaments").exists():
        return
    # Giving and taking away are two entries in the admin's log.
    edits = apps.get_model("admin", "LogEntry").objects.filter(content_type=view_group.content_type)
    if edits.filter(object_repr=group.name).count() < 2:
        # A database that began with 1.1.0 made these before `auth`'s own, and its group had them from the start.
        late = permissions.filter(content_type__app_label="tournaments", codename__in=CODENAMES, pk__gt=view_group.pk)
        group.permissions.add(*late)


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("tournaments", "0003_when_earlier_tables_were_scored"),
    ]

    operations = [migrations.RunPython(grant, migrations.RunPython.noop)]
