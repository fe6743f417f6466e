import uuid

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import vatra_service.common.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Player",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "username",
                    models.CharField(
                        max_length=30,
                        null=True,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9_-]{2,30}$", "Use 2 to 30 of A-Z, a-z, 0-9, _ and -."
                            )
                        ],
                    ),
                ),
                ("display_name", models.CharField(max_length=40)),
                ("guest", models.BooleanField(default=False)),
                (
                    "is_staff",
                    models.BooleanField(default=False, help_text="May sign in to the admin.", verbose_name="staff"),
                ),
                ("joined_at", models.DateTimeField(db_index=True, default=vatra_service.common.clock.now)),
                ("suspended_at", models.DateTimeField(blank=True, null=True)),
                ("erased_at", models.DateTimeField(blank=True, null=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AccessPolicy",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("registration", models.BooleanField(default=True, help_text="Anyone may make an account.")),
                ("guests", models.BooleanField(default=True, help_text="Anyone may play without an account.")),
                (
                    "login_required",
                    models.BooleanField(default=False, help_text="Nothing can be read without signing in."),
                ),
            ],
            options={
                "verbose_name_plural": "access policy",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="players_accesspolicy_one_row")
                ],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "digest",
                    models.CharField(
                        help_text="SHA-256 of the token, which is not kept.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField(default=vatra_service.common.clock.now)),
                (
                    "last_used_at",
                    models.DateTimeField(
                        db_index=True, default=vatra_service.common.clock.now, help_text="Updated once a day at most."
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("username"),
                name="player_username_unique_in_any_case",
                violation_error_message="That username is taken.",
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("erased_at__isnull", True), ("username__isnull", False)),
                    models.Q(("erased_at__isnull", False), ("username__isnull", True)),
                    _connector="OR",
                ),
                name="player_has_username_until_erased",
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(("display_name", ""), _negated=True), name="player_has_display_name"
            ),
        ),
    ]
