from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0019_members_who_left")]

    operations = [
        migrations.AlterField(
            "receipt", "game", models.UUIDField(help_text="The game or the tournament that the request answered with.")
        ),
        migrations.RenameField("receipt", "game", "subject"),
        migrations.AlterField(
            "receipt",
            "scope",
            models.CharField(blank=True, help_text="Keeps keys apart: usually the id in the path.", max_length=36),
        ),
    ]
