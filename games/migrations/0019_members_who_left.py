from typing import Any

from django.db import migrations


def from_the_logs(apps: Any, schema_editor: Any) -> None:
    members = apps.get_model("players", "Player").objects.filter(member=True, private=True)
    member_ids = {str(player_id) for player_id in members.values_list("id", flat=True)}
    if not member_ids:
        return
    games, seats = apps.get_model("games", "Game").objects, apps.get_model("games", "Seat").objects
    leavings = apps.get_model("games", "Event").objects.filter(type__in=("player_left", "player_banned"))
    left = {(game_id, entry["event"]["player_id"]) for game_id, entry in leavings.values_list("game_id", "data")}
    for game_id, player_id in left:
        if player_id in member_ids and not seats.filter(game_id=game_id, player_id=player_id).exists():
            games.filter(pk=game_id).update(left_by_member=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0018_left_by_member")]

    operations = [migrations.RunPython(from_the_logs, migrations.RunPython.noop)]
