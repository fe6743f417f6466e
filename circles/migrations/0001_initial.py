import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import vatra_service.common.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0023_circle"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Circle",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("code", models.CharField(max_length=10, unique=True, verbose_name="Code")),
                ("name", models.CharField(max_length=60, verbose_name="Name")),
                (
                    "closed",
                    models.BooleanField(
                        default=False, help_text="Nobody can join with its code.", verbose_name="Closed"
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                (
                    "imported_as",
                    models.CharField(
                        blank=True, help_text="The class of a member list that it was made for.", max_length=60
                    ),
                ),
                ("created_at", models.DateTimeField(default=vatra_service.common.clock.now, verbose_name="Created at")),
                (
                    "from_game",
                    models.ForeignKey(
                        blank=True,
                        help_text="Those who played that evening need no code.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "terms",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="circles", to="games.terms"
                    ),
                ),
            ],
            options={
                "verbose_name": "circle",
                "verbose_name_plural": "circles",
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("current", "Current"),
                            ("left", "Left"),
                            ("removed", "Removed"),
                            ("banned", "Banned"),
                        ],
                        default="current",
                        max_length=7,
                    ),
                ),
                ("leader", models.BooleanField(default=False, verbose_name="Leader")),
                (
                    "without_device",
                    models.BooleanField(
                        default=False, help_text="A guest whom a leader added by name, and who has never signed in."
                    ),
                ),
                ("joined_at", models.DateTimeField(default=vatra_service.common.clock.now, verbose_name="Joined at")),
                (
                    "named_at",
                    models.DateTimeField(
                        default=vatra_service.common.clock.now, help_text="Since when they have had their name here."
                    ),
                ),
                (
                    "circle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="circles.circle",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Player",
                    ),
                ),
            ],
            options={
                "verbose_name": "member",
                "verbose_name_plural": "members",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("played_at", models.DateTimeField(help_text="When it ended.")),
                (
                    "in_seasons",
                    models.BooleanField(default=False, help_text="It was dealt at the circle's table, to people only."),
                ),
                (
                    "circle",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="scores",
                        to="circles.circle",
                    ),
                ),
                (
                    "game",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.game"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "outcome",
                    models.CharField(choices=[("won", "Won"), ("lost", "Lost"), ("safe", "Safe")], max_length=4),
                ),
                ("slams", models.PositiveSmallIntegerField(default=0)),
                ("counted_ms", models.PositiveBigIntegerField(default=0, help_text="Of those slams together.")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "score",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="places",
                        to="circles.score",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddIndex(
            model_name="circle",
            index=models.Index(fields=["created_at", "id"], name="circle_by_age"),
        ),
        migrations.AddConstraint(
            model_name="circle",
            constraint=models.UniqueConstraint(
                condition=models.Q(("imported_as", ""), _negated=True),
                fields=("imported_as",),
                name="circle_one_per_class",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("circle", "player"), name="member_joins_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["banned", "current", "left", "removed"])),
                name="member_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("leader", False), models.Q(("status", "current"), ("without_device", False)), _connector="OR"
                ),
                name="member_who_leads_is_here",
            ),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["circle", "played_at", "id"], name="score_by_age"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(condition=models.Q(("in_seasons", True)), fields=["played_at"], name="score_in_seasons"),
        ),
        migrations.AddConstraint(
            model_name="place",
            constraint=models.UniqueConstraint(fields=("score", "player"), name="place_is_scored_once"),
        ),
    ]
