from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0022_on_screen_plan"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="circle_id",
            field=models.UUIDField(
                blank=True, help_text="No foreign key, as games know nothing of circles.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("circle_id__isnull", False)), fields=["circle_id", "phase"], name="game_by_circle"
            ),
        ),
    ]
