import json
import time
from collections import Counter
from typing import Any

from django.db import migrations
from django.db.models import F, Min, Sum, Value
from django.db.models.functions import Coalesce, Least


def counted_times(apps: Any, schema_editor: Any) -> None:
    game = "result__hand__game"
    slams = apps.get_model("games", "Reaction").objects.filter(
        ms__isnull=False, by_fire=False, **{f"{game}__finish__isnull": False, f"{game}__seats__number": F("seat")}
    )
    figures = slams.values_list(f"{game}__seats__player", f"{game}__finish__had_bots").annotate(Sum("ms"), Min("ms"))
    for player, had_bots, total, best in figures:
        scopes = [True] if had_bots else [True, False]
        apps.get_model("games", "Statistics").objects.filter(player=player, with_bots__in=scopes).update(
            total_counted_ms=F("total_counted_ms") + total,
            best_counted_ms=Least(Coalesce("best_counted_ms", Value(best)), Value(best)),
        )


def finishes_by_quarter(apps: Any, schema_editor: Any) -> None:
    finishes = apps.get_model("games", "Finish").objects.values_list("id", "finished_at").iterator()
    counts = Counter((at.replace(minute=at.minute // 15 * 15, second=0, microsecond=0), id % 8) for id, at in finishes)
    model = apps.get_model("games", "FinishCount")
    model.objects.bulk_create([model(quarter=at, shard=shard, games=n) for (at, shard), n in counts.items()], 500)


def bans(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("games", "Ban")
    banning = apps.get_model("games", "Game").objects.filter(state__contains='"banned":["').values_list("id", "state")
    for game_id, state in banning.iterator():
        try:
            banned = set(json.loads(state)["banned"])
        except ValueError:
            continue  # a damaged game must not stop the upgrade
        model.objects.bulk_create(model(player_id=player_id, game_id=game_id) for player_id in banned)


def hosts(apps: Any, schema_editor: Any) -> None:
    apps.get_model("games", "Game").objects.filter(phase="lobby").update(host_seen_at=int(time.time() * 1000))


class Migration(migrations.Migration):
    dependencies = [("games", "0007_names_and_policy")]

    operations = [migrations.RunPython(step) for step in (counted_times, finishes_by_quarter, bans, hosts)]
