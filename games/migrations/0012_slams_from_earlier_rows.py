from typing import Any

from django.db import migrations
from django.db.models import BigIntegerField, Count, F, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce


def from_the_reactions(apps: Any, schema_editor: Any) -> None:
    game = "result__hand__game"
    theirs = {game: OuterRef("game"), f"{game}__seats__player": OuterRef("player"), f"{game}__seats__number": F("seat")}
    slams = apps.get_model("games", "Reaction").objects.filter(ms__isnull=False, by_fire=False, **theirs).values(game)
    apps.get_model("games", "Appearance").objects.update(
        slams=Coalesce(Subquery(slams.annotate(figure=Count("ms")).values("figure")), 0),
        counted_ms=Coalesce(
            Subquery(slams.annotate(figure=Sum("ms")).values("figure")), 0, output_field=BigIntegerField()
        ),
    )


class Migration(migrations.Migration):
    dependencies = [("games", "0011_slams_in_histories")]

    operations = [migrations.RunPython(from_the_reactions)]
