from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def from_the_log(apps: Any, schema_editor: Any) -> None:
    endings = apps.get_model("games", "Event").objects.filter(
        game=OuterRef("pk"), type__in=("game_finished", "game_aborted")
    )
    over = apps.get_model("games", "Game").objects.filter(phase__in=("finished", "aborted"))
    over.update(finished_at=Subquery(endings.values("at")[:1]))


class Migration(migrations.Migration):
    dependencies = [("games", "0009_organisers")]

    operations = [migrations.RunPython(from_the_log)]
