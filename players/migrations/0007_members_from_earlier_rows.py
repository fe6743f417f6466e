from datetime import timedelta
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import migrations
from django.db.models import F
from django.utils import timezone

ADDITION = 1


def make_private_members(apps: Any, schema_editor: Any) -> None:
    """Those whom a member list named, and those whom the admin's log shows as added by staff."""
    players = apps.get_model("players", "Player").objects.filter(erased_at=None)
    players.filter(memberships__isnull=False).update(member=True, private=True)
    added = apps.get_model("admin", "LogEntry").objects.filter(
        action_flag=ADDITION, content_type__app_label="players", content_type__model="player"
    )
    ids = list(added.values_list("object_id", flat=True))
    for start in range(0, len(ids), 500):
        players.filter(pk__in=ids[start : start + 500]).update(member=True, private=True)


def bring_codes_up_to_date(apps: Any, schema_editor: Any) -> None:
    working = apps.get_model("players", "SignInCode").objects.filter(ended=False, expires_at__gt=timezone.now())
    working.filter(by_staff=False).update(ended=True)  # nothing says which token made them
    cards = working.filter(by_staff=True, player__password__startswith=UNUSABLE_PASSWORD_PREFIX)
    cards.update(expires_at=F("expires_at") + timedelta(days=365 - 30))


class Migration(migrations.Migration):
    dependencies = [("players", "0006_members_and_cards"), ("admin", "0003_logentry_add_action_flag_choices")]
    operations = [
        migrations.RunPython(make_private_members, migrations.RunPython.noop),
        migrations.RunPython(bring_codes_up_to_date, migrations.RunPython.noop),
    ]
