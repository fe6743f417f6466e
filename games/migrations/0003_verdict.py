from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_shipped_plans"),
    ]

    operations = [
        migrations.CreateModel(
            name="Handover",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fire_id", models.CharField(db_index=True, max_length=32)),
                (
                    "asked_at",
                    models.JSONField(help_text="By seat, since when it had waited. Empty for the Fire's commit."),
                ),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="WebProcess",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("started_at", models.DateTimeField()),
                (
                    "passed_at",
                    models.DateTimeField(
                        help_text="Every move that reached it by then is stored, refused or in `held`."
                    ),
                ),
                (
                    "held",
                    models.JSONField(
                        default=dict, help_text="By game, when its oldest waiting move arrived, in milliseconds."
                    ),
                ),
                ("stopped", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "web processes",
            },
        ),
        migrations.RemoveField(
            model_name="heartbeat",
            name="up_since",
        ),
        migrations.AddField(
            model_name="game",
            name="stamp",
            field=models.BigIntegerField(
                db_default=0, help_text="Drawn by every write, as a copy has the same versions."
            ),
        ),
        migrations.AddField(
            model_name="hand",
            name="void_reason",
            field=models.CharField(
                blank=True, choices=[("blocked", "Blocked"), ("outage", "Outage")], db_default="", max_length=7
            ),
        ),
        migrations.AddField(
            model_name="reaction",
            name="server_delay_ms",
            field=models.PositiveBigIntegerField(db_default=0, help_text="The part of that which was its own."),
        ),
        migrations.AddField(
            model_name="statistics",
            name="implausible_reactions",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AlterField(
            model_name="heartbeat",
            name="role",
            field=models.CharField(choices=[("celery", "Celery")], max_length=6, primary_key=True, serialize=False),
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("fault", "A part failed or was stopped"),
                            ("overload", "Moves were turned away, though slams were taken"),
                            ("lost", "A web process vanished, and none took its place"),
                        ],
                        max_length=8,
                    ),
                ),
                ("game", models.CharField(blank=True, help_text="Empty if it struck every game.", max_length=36)),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("cause__in", ["fault", "lost", "overload"])), name="outage_cause_is_known"
                    )
                ],
            },
        ),
    ]
