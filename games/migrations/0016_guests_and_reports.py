from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0015_club_from_earlier_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="dealt_to_guests",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="A guest had a seat at the first deal, so it will not be rated.",
            ),
        ),
        migrations.AddField(
            model_name="reaction",
            name="reported_ms",
            field=models.PositiveBigIntegerField(help_text="The time that the client sent, if it sent one.", null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="adopted",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its player took it over from a guest, once the lobby had closed.",
            ),
        ),
        migrations.AlterField(
            model_name="finish",
            name="rated",
            field=models.BooleanField(help_text="At its first deal, it had no bots and no guests."),
        ),
    ]
