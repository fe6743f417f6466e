from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="feedend",
            name="database_fingerprint",
            field=models.CharField(
                blank=True,
                help_text="Tells this database from a copy of it. Empty while it is being migrated.",
                max_length=100,
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="pause_reason",
            field=models.CharField(
                blank=True,
                choices=[
                    (
                        "restored",
                        "This database was restored, copied or moved, so Vatra paused this webhook. Resume it only if this is the club's real server.",
                    ),
                    (
                        "gone",
                        "Its receiver answered 410 Gone to say that it wants no more, so Vatra paused this webhook.",
                    ),
                ],
                help_text="If Vatra paused it.",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="throttled_until",
            field=models.DateTimeField(blank=True, help_text="Its receiver asked for a wait.", null=True),
        ),
        migrations.AlterField(
            model_name="webhook",
            name="paused",
            field=models.BooleanField(
                default=False,
                help_text="Nothing is sent. What it missed in the last 30 days is sent when the pause ends.",
                verbose_name="Paused",
            ),
        ),
    ]
