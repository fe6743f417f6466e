from typing import Any

from django.db import migrations
from django.db.models import Q


def note_who_opened(apps: Any, schema_editor: Any) -> None:
    club = apps.get_model("players", "Player").objects.filter(Q(member=True) | Q(is_staff=True))
    club_ids = {str(player_id) for player_id in club.values_list("id", flat=True)}
    openings = apps.get_model("games", "Event").objects.filter(seq=1, type="table_opened")
    game_ids = [
        game_id
        for game_id, entry in (openings.values_list("game_id", "data").iterator() if club_ids else ())
        if (entry["event"].get("player_id") or entry["event"].get("organiser")) in club_ids
    ]
    games = apps.get_model("games", "Game").objects
    for start in range(0, len(game_ids), 500):
        games.filter(pk__in=game_ids[start : start + 500]).update(opened_by_club=True)


def keep_the_default_plan(apps: Any, schema_editor: Any) -> None:
    """Gentle is the default from now on. A server that is in use keeps its own, unless it has imported members."""
    if not apps.get_model("contenttypes", "ContentType").objects.exists():
        return  # they are made at the end of a database's first migration, so this one is new
    policy, _ = apps.get_model("games", "TermsPolicy").objects.get_or_create(
        defaults={"default_plan_id": "traditional"}
    )
    if policy.default_plan.contact and apps.get_model("players", "Membership").objects.exists():
        harmless = apps.get_model("games", "PunishmentPlan").objects.filter(contact=False, withdrawn=False)
        policy.default_plan = harmless.filter(slug="gentle").first() or harmless.first() or policy.default_plan
        policy.save()


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0014_opened_by_club"),
        ("players", "0007_members_from_earlier_rows"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]
    operations = [
        migrations.RunPython(note_who_opened, migrations.RunPython.noop),
        migrations.RunPython(keep_the_default_plan, migrations.RunPython.noop),
    ]
