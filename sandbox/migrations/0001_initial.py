import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0019_members_who_left"),
    ]

    operations = [
        migrations.CreateModel(
            name="GameScript",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                (
                    "hand",
                    models.PositiveIntegerField(
                        default=0, help_text="The number of the hand that `dealer` and `hands` are for."
                    ),
                ),
                ("dealer", models.PositiveSmallIntegerField(null=True)),
                ("hands", models.JSONField(default=list)),
                ("deck", models.JSONField(default=list)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="sandbox_mark_one_row")],
            },
        ),
    ]
