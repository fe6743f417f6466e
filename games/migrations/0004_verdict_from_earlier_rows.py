import uuid
from typing import Any

from django.db import migrations
from django.db.models import Count, F


def fill_in(apps: Any, schema_editor: Any) -> None:
    hands = apps.get_model("games", "Hand").objects
    hands.filter(ended_at__isnull=False, result__isnull=True).update(void_reason="blocked")

    game = "result__hand__game"
    quick = apps.get_model("games", "Reaction").objects.filter(
        ms__lt=100, by_fire=False, **{f"{game}__finish__isnull": False, f"{game}__seats__number": F("seat")}
    )
    counts = quick.values_list(f"{game}__seats__player", f"{game}__finish__had_bots").annotate(Count("id"))
    for player, had_bots, count in counts:
        scopes = [True] if had_bots else [True, False]
        totals = apps.get_model("games", "Statistics").objects.filter(player=player, with_bots__in=scopes)
        totals.update(implausible_reactions=F("implausible_reactions") + count)

    # The earlier version's last sign of life is where the upgrade's own outage begins.
    web = apps.get_model("games", "Heartbeat").objects.filter(role="web")
    for beat_at in web.values_list("beat_at", flat=True):
        apps.get_model("games", "WebProcess").objects.create(
            id=uuid.uuid4(), started_at=beat_at, passed_at=beat_at, stopped=True
        )
    web.delete()


class Migration(migrations.Migration):
    dependencies = [("games", "0003_verdict")]

    operations = [migrations.RunPython(fill_in)]
