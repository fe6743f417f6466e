from typing import Any

from django.db import migrations

# Lists show the newest first, so the default plan comes last here.
PLANS = [
    {
        "slug": "fitness",
        "name": "Fitness",
        "contact": False,
        "spades": "One push-up",
        "hearts": "One jumping jack",
        "diamonds": "One squat",
        "clubs": "One sit-up",
    },
    {
        "slug": "gentle",
        "name": "Gentle",
        "contact": False,
        "spades": "Make an animal noise",
        "hearts": "Pay someone at the table a compliment",
        "diamonds": "Pull a funny face",
        "clubs": "Take a deep bow",
    },
    {
        "slug": "traditional",
        "name": "Traditional",
        "contact": True,
        "spades": "A hammer blow with the fist on the back of the hand",
        "hearts": "A stroke on the back of the hand, as if petting a dog",
        "diamonds": "A pinch and a twist on the back of the hand",
        "clubs": "Two rubs of the knuckles, making a cross, on the back of the hand",
    },
]


def add_plans(apps: Any, schema_editor: Any) -> None:
    for plan in PLANS:
        apps.get_model("games", "PunishmentPlan").objects.get_or_create(slug=plan["slug"], defaults=plan)


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]
    operations = [migrations.RunPython(add_plans, migrations.RunPython.noop)]
