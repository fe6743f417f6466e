from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def from_the_seats(apps: Any, schema_editor: Any) -> None:
    guests = apps.get_model("games", "Seat").objects.filter(game=OuterRef("pk"), player__guest=True)
    in_play = apps.get_model("games", "Game").objects.exclude(phase__in=("lobby", "finished", "aborted"))
    in_play.filter(Exists(guests)).update(dealt_to_guests=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0016_guests_and_reports")]

    operations = [migrations.RunPython(from_the_seats)]
