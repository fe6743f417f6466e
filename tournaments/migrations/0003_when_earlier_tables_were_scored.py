from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def from_the_games(apps: Any, schema_editor: Any) -> None:
    ended_at = apps.get_model("games", "Game").objects.filter(pk=OuterRef("game")).values("finished_at")
    apps.get_model("tournaments", "RoundTable").objects.filter(scored=True).update(scored_at=Subquery(ended_at))


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_when_named_and_scored")]

    operations = [migrations.RunPython(from_the_games)]
