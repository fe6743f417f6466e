import uuid

import django.db.models.deletion
import django.db.models.expressions
from django.conf import settings
from django.db import migrations, models

import vatra_service.common.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("code", models.CharField(max_length=8, unique=True)),
                ("visibility", models.CharField(choices=[("private", "Private"), ("public", "Public")], max_length=7)),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("lobby", "Lobby"),
                            ("passing", "Passing"),
                            ("reacting", "Reacting"),
                            ("paused", "Paused"),
                            ("naming", "Naming"),
                            ("revealing", "Revealing"),
                            ("finished", "Finished"),
                            ("aborted", "Aborted"),
                        ],
                        max_length=9,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("seq", models.PositiveIntegerField(help_text="The latest event.")),
                (
                    "version",
                    models.PositiveIntegerField(
                        help_text="Raised by every write, which succeeds only on the version read."
                    ),
                ),
                ("deadline", models.DateTimeField(blank=True, null=True)),
                ("format", models.PositiveSmallIntegerField()),
                ("state", models.TextField()),
                ("wakes", models.TextField(help_text="When each bot next looks at the table.")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, help_text="When the server next looks at the game.", null=True),
                ),
                (
                    "rematch",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="games.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Hand",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                ("number", models.PositiveSmallIntegerField()),
                ("dealer", models.PositiveSmallIntegerField()),
                ("deal", models.JSONField(help_text="Each seat's cards. Secret until the hand has ended.")),
                ("dealt_at", models.DateTimeField()),
                (
                    "ended_at",
                    models.DateTimeField(blank=True, help_text="An ended hand with no result is void.", null=True),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hands",
                        to="games.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "role",
                    models.CharField(
                        choices=[("web", "Web"), ("celery", "Celery")], max_length=6, primary_key=True, serialize=False
                    ),
                ),
                ("beat_at", models.DateTimeField()),
                ("up_since", models.DateTimeField(help_text="The end of the last gap between beats.")),
            ],
        ),
        migrations.CreateModel(
            name="Reaction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.PositiveSmallIntegerField()),
                ("ms", models.PositiveBigIntegerField(help_text="The time that counted. Null for a miss.", null=True)),
                (
                    "elapsed_ms",
                    models.PositiveBigIntegerField(help_text="The time that the server measured.", null=True),
                ),
                ("by_fire", models.BooleanField(help_text="A second Fire call stood for the slam.")),
            ],
        ),
        migrations.CreateModel(
            name="DailyCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("shard", models.PositiveSmallIntegerField()),
                ("games", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("day", "shard"), name="daily_count_one_per_shard")],
            },
        ),
        migrations.CreateModel(
            name="Finish",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField()),
                ("had_bots", models.BooleanField()),
                ("rated", models.BooleanField(help_text="At its finish, it had no bots and no guests.")),
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="finish", to="games.game"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "finishes",
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                ("type", models.CharField(max_length=32)),
                ("at", models.DateTimeField()),
                ("format", models.PositiveSmallIntegerField()),
                ("data", models.JSONField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="games.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Appearance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField()),
                ("public", models.BooleanField()),
                ("traveling_card", models.BooleanField()),
                (
                    "outcome",
                    models.CharField(choices=[("won", "Won"), ("lost", "Lost"), ("safe", "Safe")], max_length=4),
                ),
                ("rating", models.FloatField(help_text="After this game, if it was rated.", null=True)),
                (
                    "punishment_status",
                    models.CharField(blank=True, help_text="A copy, for the winner and the loser.", max_length=8),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="appearances",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "finish",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appearances",
                        to="games.finish",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.game"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "hand",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="result",
                        serialize=False,
                        to="games.hand",
                    ),
                ),
                ("winner", models.PositiveSmallIntegerField()),
                ("loser", models.PositiveSmallIntegerField()),
                ("reason", models.CharField(choices=[("last", "Last"), ("missed", "Missed")], max_length=6)),
            ],
        ),
        migrations.CreateModel(
            name="Pass",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "hand", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("seq", models.PositiveIntegerField(help_text="Of its event.")),
                ("giver", models.PositiveSmallIntegerField()),
                ("receiver", models.PositiveSmallIntegerField()),
                ("card", models.CharField(max_length=5)),
                ("refused", models.BooleanField()),
                ("auto", models.BooleanField(help_text="The server chose for a person.")),
                ("at", models.DateTimeField()),
                (
                    "hand",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passes",
                        to="games.hand",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "passes",
            },
        ),
        migrations.CreateModel(
            name="PunishmentPlan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spades", models.CharField(max_length=200)),
                ("hearts", models.CharField(max_length=200)),
                ("diamonds", models.CharField(max_length=200)),
                ("clubs", models.CharField(max_length=200)),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=80)),
                ("contact", models.BooleanField(help_text="The penalties involve touching the loser.")),
                (
                    "withdrawn",
                    models.BooleanField(
                        default=False, help_text="No new table may use it. Open tables keep their terms."
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("spades", ""), _negated=True),
                            models.Q(("hearts", ""), _negated=True),
                            models.Q(("diamonds", ""), _negated=True),
                            models.Q(("clubs", ""), _negated=True),
                        ),
                        name="punishmentplan_has_four_penalties",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="rating",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("value", models.FloatField(help_text="The ordinal, scaled to read like an Elo figure.")),
                ("games", models.PositiveIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["value", "player"], name="rating_by_value")],
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "player", "scope", "key", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "scope",
                    models.CharField(blank=True, help_text="The game in the path, if there was one.", max_length=36),
                ),
                ("key", models.CharField(max_length=255)),
                ("fingerprint", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(db_index=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        help_text="The game answered with.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rivalry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("with_private", models.BooleanField()),
                (
                    "met",
                    models.PositiveBigIntegerField(help_text="Their first game's place in the order of finishing."),
                ),
                ("games", models.PositiveIntegerField(default=0)),
                (
                    "wins",
                    models.PositiveIntegerField(
                        default=0, help_text="Games that the player won and the opponent lost."
                    ),
                ),
                (
                    "losses",
                    models.PositiveIntegerField(
                        default=0, help_text="Games that the opponent won and the player lost."
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "rivalries",
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "bot",
                    models.CharField(
                        blank=True, choices=[("easy", "Easy"), ("normal", "Normal"), ("hard", "Hard")], max_length=6
                    ),
                ),
                ("left", models.BooleanField(default=False)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="games.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Statistics",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("with_bots", models.BooleanField()),
                ("games", models.PositiveIntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                ("losses", models.PositiveIntegerField(default=0)),
                ("safe_streak", models.PositiveIntegerField(default=0, help_text="Games since the last loss.")),
                ("hands", models.PositiveIntegerField(default=0)),
                ("fires", models.PositiveIntegerField(default=0)),
                ("passes", models.PositiveIntegerField(default=0)),
                ("reactions", models.PositiveIntegerField(default=0)),
                ("total_reaction_ms", models.PositiveBigIntegerField(default=0)),
                ("best_reaction_ms", models.PositiveBigIntegerField(null=True)),
                ("spades", models.PositiveIntegerField(default=0)),
                ("hearts", models.PositiveIntegerField(default=0)),
                ("diamonds", models.PositiveIntegerField(default=0)),
                ("clubs", models.PositiveIntegerField(default=0)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="statistics",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "statistics",
            },
        ),
        migrations.CreateModel(
            name="Terms",
            fields=[
                ("spades", models.CharField(max_length=200)),
                ("hearts", models.CharField(max_length=200)),
                ("diamonds", models.CharField(max_length=200)),
                ("clubs", models.CharField(max_length=200)),
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(db_index=True, default=vatra_service.common.clock.now)),
                (
                    "plan",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty if a host wrote them.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="games.punishmentplan",
                        to_field="slug",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "terms",
            },
        ),
        migrations.AddField(
            model_name="game",
            name="terms",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="games", to="games.terms"
            ),
        ),
        migrations.CreateModel(
            name="Agreement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                ("agreed_at", models.DateTimeField(db_index=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agreements",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="agreements",
                        to="games.game",
                    ),
                ),
                (
                    "terms",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="agreements", to="games.terms"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TermsPolicy",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "custom_penalties",
                    models.BooleanField(default=True, help_text="A host may write a table's penalties."),
                ),
                (
                    "default_plan",
                    models.ForeignKey(
                        default="traditional",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.punishmentplan",
                        to_field="slug",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "terms policy",
            },
        ),
        migrations.CreateModel(
            name="Punishment",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="punishment",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("commitment", models.CharField(max_length=64)),
                ("salt", models.CharField(max_length=32)),
                ("deck", models.JSONField()),
                ("named", models.CharField(max_length=3)),
                ("spades", models.PositiveSmallIntegerField()),
                ("hearts", models.PositiveSmallIntegerField()),
                ("diamonds", models.PositiveSmallIntegerField()),
                ("clubs", models.PositiveSmallIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[("owed", "Owed"), ("served", "Served"), ("forgiven", "Forgiven")], max_length=8
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("settled_at", models.DateTimeField(blank=True, null=True)),
                (
                    "loser",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.seat"),
                ),
                (
                    "terms",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="punishments", to="games.terms"
                    ),
                ),
                (
                    "winner",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.seat"),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="finish",
            constraint=models.CheckConstraint(
                condition=models.Q(("had_bots", True), ("rated", True), _negated=True), name="finish_rates_no_bots"
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.CheckConstraint(condition=models.Q(("seq__gte", 1)), name="event_counts_from_one"),
        ),
        migrations.AddIndex(
            model_name="appearance",
            index=models.Index(fields=["player", "outcome", "finish"], name="appearance_by_outcome"),
        ),
        migrations.AddIndex(
            model_name="appearance",
            index=models.Index(fields=["player", "punishment_status", "finish"], name="appearance_by_punishment"),
        ),
        migrations.AddConstraint(
            model_name="appearance",
            constraint=models.UniqueConstraint(fields=("player", "finish"), name="appearance_is_counted_once"),
        ),
        migrations.AddConstraint(
            model_name="appearance",
            constraint=models.CheckConstraint(
                condition=models.Q(("outcome__in", ["lost", "safe", "won"])), name="appearance_outcome_is_known"
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.CheckConstraint(
                condition=models.Q(("reason__in", ["last", "missed"])), name="result_reason_is_known"
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.CheckConstraint(
                condition=models.Q(("winner", models.F("loser")), _negated=True), name="result_winner_is_not_loser"
            ),
        ),
        migrations.AddField(
            model_name="reaction",
            name="result",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="reactions", to="games.result"
            ),
        ),
        migrations.AddConstraint(
            model_name="hand",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="hand_is_dealt_once"),
        ),
        migrations.AddConstraint(
            model_name="hand",
            constraint=models.CheckConstraint(condition=models.Q(("number__gte", 1)), name="hand_counts_from_one"),
        ),
        migrations.AddConstraint(
            model_name="pass",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "receiver",
                        django.db.models.expressions.CombinedExpression(models.F("giver"), "+", models.Value(1)),
                    ),
                    models.Q(("giver__gt", 0), ("receiver", 0)),
                    _connector="OR",
                ),
                name="pass_goes_left",
            ),
        ),
        migrations.AddConstraint(
            model_name="rivalry",
            constraint=models.UniqueConstraint(
                fields=("player", "opponent", "with_private"), name="rivalry_one_per_scope"
            ),
        ),
        migrations.AddConstraint(
            model_name="rivalry",
            constraint=models.CheckConstraint(
                condition=models.Q(("player", models.F("opponent")), _negated=True), name="rivalry_takes_two"
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="seat_is_taken_once"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("game", "player"), name="seat_one_per_player"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.CheckConstraint(condition=models.Q(("number__lt", 13)), name="seat_fits_at_the_table"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("bot", ""), ("player__isnull", False)),
                    models.Q(("player__isnull", True), ("bot__in", ["easy", "hard", "normal"])),
                    _connector="OR",
                ),
                name="seat_has_player_or_bot",
            ),
        ),
        migrations.AddConstraint(
            model_name="statistics",
            constraint=models.UniqueConstraint(fields=("player", "with_bots"), name="statistics_one_per_scope"),
        ),
        migrations.AddConstraint(
            model_name="statistics",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "games__gte",
                        django.db.models.expressions.CombinedExpression(models.F("wins"), "+", models.F("losses")),
                    )
                ),
                name="statistics_add_up",
            ),
        ),
        migrations.AddConstraint(
            model_name="terms",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("spades", ""), _negated=True),
                    models.Q(("hearts", ""), _negated=True),
                    models.Q(("diamonds", ""), _negated=True),
                    models.Q(("clubs", ""), _negated=True),
                ),
                name="terms_has_four_penalties",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["phase", "created_at", "id"], name="game_by_phase"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["created_at", "id"], name="game_by_age"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(("visibility__in", ["private", "public"])), name="game_visibility_is_known"
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "phase__in",
                        ["aborted", "finished", "lobby", "naming", "passing", "paused", "reacting", "revealing"],
                    )
                ),
                name="game_phase_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("phase__in", ["aborted", "finished"]), ("deadline__isnull", True), ("due_at__isnull", True)
                    ),
                    models.Q(
                        models.Q(("phase__in", ["aborted", "finished"]), _negated=True),
                        ("deadline__isnull", False),
                        ("due_at__isnull", False),
                    ),
                    _connector="OR",
                ),
                name="game_has_deadline_until_over",
            ),
        ),
        migrations.AddConstraint(
            model_name="agreement",
            constraint=models.UniqueConstraint(fields=("game", "player", "revision"), name="agreement_is_given_once"),
        ),
        migrations.AddConstraint(
            model_name="termspolicy",
            constraint=models.CheckConstraint(condition=models.Q(("id", 1)), name="games_termspolicy_one_row"),
        ),
        migrations.AddIndex(
            model_name="punishment",
            index=models.Index(fields=["created_at", "game"], name="punishment_by_age"),
        ),
        migrations.AddIndex(
            model_name="punishment",
            index=models.Index(fields=["status", "created_at", "game"], name="punishment_by_status"),
        ),
        migrations.AddConstraint(
            model_name="punishment",
            constraint=models.CheckConstraint(
                condition=models.Q(("winner", models.F("loser")), _negated=True), name="punishment_winner_is_not_loser"
            ),
        ),
        migrations.AddConstraint(
            model_name="punishment",
            constraint=models.CheckConstraint(
                condition=models.Q(("clubs__lte", 13), ("diamonds__lte", 13), ("hearts__lte", 13), ("spades__lte", 13)),
                name="punishment_fits_in_a_deck",
            ),
        ),
        migrations.AddConstraint(
            model_name="punishment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("settled_at__isnull", True), ("status", "owed")),
                    models.Q(("status__in", ["forgiven", "served"]), ("settled_at__isnull", False)),
                    _connector="OR",
                ),
                name="punishment_is_owed_until_settled",
            ),
        ),
        migrations.AddConstraint(
            model_name="reaction",
            constraint=models.UniqueConstraint(fields=("result", "seat"), name="reaction_one_per_seat"),
        ),
        migrations.AddConstraint(
            model_name="reaction",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("elapsed_ms__isnull", True), ("ms__isnull", True)),
                    models.Q(("elapsed_ms__isnull", False), ("ms__isnull", False), ("ms__lte", models.F("elapsed_ms"))),
                    _connector="OR",
                ),
                name="reaction_counts_at_most_elapsed",
            ),
        ),
    ]
