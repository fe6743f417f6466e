from django.db import migrations, models

import vatra_service.common.clock


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="entrant",
            name="named_at",
            field=models.DateTimeField(
                default=vatra_service.common.clock.now, help_text="Since when they have had their name here."
            ),
        ),
        migrations.AddField(
            model_name="roundtable",
            name="scored_at",
            field=models.DateTimeField(db_index=True, help_text="When its game finished or was aborted.", null=True),
        ),
    ]
