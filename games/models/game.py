import uuid
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.models.choices import among, choices, known
from games.rules.options import MAX_PLAYERS, BotLevel, Visibility
from games.rules.state import OVER, UNFINISHED, Phase
from vatra_service.common import clock

OVERDUE_AFTER = timedelta(seconds=5)
KEY_LIFETIME = timedelta(hours=24)  # of an idempotency key
MAX_NAME = 60
MAX_REFERENCE = 200


class GameQuerySet(models.QuerySet["Game"]):
    def unfinished(self) -> Self:
        return self.filter(among("phase", UNFINISHED))

    def overdue(self) -> Self:
        """Games that the timers should have moved on by now. Goes by the public deadline, as `due_at` is secret."""
        return self.unfinished().filter(deadline__lt=clock.now() - OVERDUE_AFTER)


class Game(models.Model):
    """The live state in one row, with copies of the few parts of it that are searched for.

    Only the engine changes the state. Nothing that a pass changes is indexed, so a pass rewrites no index.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    code = models.CharField(_("Code"), max_length=8, unique=True)
    visibility = models.CharField(max_length=7, choices=choices(Visibility))
    phase = models.CharField(_("Phase"), max_length=9, choices=choices(Phase))
    terms = models.ForeignKey("games.Terms", models.PROTECT, related_name="games")
    rematch = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(_("Created at"))
    finished_at = models.DateTimeField(null=True, blank=True, help_text="Or aborted.")
    name = models.CharField(_("Name"), max_length=MAX_NAME, blank=True, default="", db_default="")
    quick = models.BooleanField(default=False, db_default=False)
    opened_by_club = models.BooleanField(
        default=False, db_default=False, help_text="A member or staff opened it, so members find it in the public list."
    )
    left_by_member = models.BooleanField(
        default=False, db_default=False, help_text="A private member gave up a seat, and its log still names them."
    )
    dealt_to_guests = models.BooleanField(
        default=False, db_default=False, help_text="A guest had a seat at the first deal, so it will not be rated."
    )
    organiser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    reference = models.CharField(max_length=MAX_REFERENCE, blank=True, default="", db_default="")
    reference_owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )
    circle_id = models.UUIDField(null=True, blank=True, help_text="No foreign key, as games know nothing of circles.")

    seq = models.PositiveIntegerField(help_text="The latest event.")
    version = models.PositiveIntegerField(help_text="Raised by every write, which succeeds only on the version read.")
    stamp = models.BigIntegerField(db_default=0, help_text="Drawn by every write, as a copy has the same versions.")
    deadline = models.DateTimeField(_("Deadline"), null=True, blank=True)
    host_seen_at = models.BigIntegerField(db_default=0, help_text="In a lobby, in milliseconds since 1970.")

    # Secret. These are text, as nothing looks inside them and JSON columns are slower to write.
    format = models.PositiveSmallIntegerField()
    state = models.TextField()
    wakes = models.TextField(help_text="When each bot next looks at the table.")
    due_at = models.DateTimeField(null=True, blank=True, help_text="When the server next looks at the game.")

    objects = GameQuerySet.as_manager()

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        indexes = [
            models.Index(fields=["phase", "created_at", "id"], name="game_by_phase"),
            models.Index(fields=["created_at", "id"], name="game_by_age"),
            models.Index(fields=["created_at", "id"], condition=Q(visibility="public"), name="game_public_by_age"),
            models.Index(
                fields=["organiser", "created_at", "id"], condition=Q(organiser__isnull=False), name="game_by_organiser"
            ),
            models.Index(
                fields=["reference_owner"], condition=Q(reference_owner__isnull=False), name="game_by_reference_owner"
            ),
            models.Index(fields=["circle_id", "phase"], condition=Q(circle_id__isnull=False), name="game_by_circle"),
            models.Index(fields=["name", "id"], name="game_by_name"),
        ]
        constraints = [
            known("visibility", Visibility),
            known("phase", Phase),
            models.CheckConstraint(
                condition=among("phase", OVER) & Q(deadline__isnull=True, due_at__isnull=True)
                | ~among("phase", OVER) & Q(deadline__isnull=False, due_at__isnull=False),
                name="game_has_deadline_until_over",
            ),
        ]

    def __str__(self) -> str:
        return _("Game %(id)s") % {"id": str(self.id)[:8]}


class Seat(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="seats")
    bot = models.CharField(max_length=6, choices=choices(BotLevel), blank=True)
    left = models.BooleanField(default=False)
    adopted = models.BooleanField(
        default=False, db_default=False, help_text="Its player took it over from a guest, once the lobby had closed."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="seat_is_taken_once"),
            models.UniqueConstraint(fields=["game", "player"], name="seat_one_per_player"),
            models.CheckConstraint(condition=Q(number__lt=MAX_PLAYERS), name="seat_fits_at_the_table"),
            models.CheckConstraint(
                condition=Q(player__isnull=False, bot="") | Q(player__isnull=True) & among("bot", BotLevel),
                name="seat_has_player_or_bot",
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number}"


class Ban(models.Model):
    """Finds the games whose state bans a player. It is no foreign key, as an unused guest is deleted."""

    pk = models.CompositePrimaryKey("player_id", "game")
    player_id = models.UUIDField()
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"Ban of {self.player_id}"


class Event(models.Model):
    """One event in a game's log, secrets included. Replaying them gives the game's state."""

    pk = models.CompositePrimaryKey("game", "seq")
    game = models.ForeignKey(Game, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    type = models.CharField(max_length=32)
    at = models.DateTimeField()
    format = models.PositiveSmallIntegerField()
    data = models.JSONField()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(seq__gte=1), name="event_counts_from_one")]

    def __str__(self) -> str:
        return f"{self.seq} {self.type}"


class Receipt(models.Model):
    """An idempotency key, stored in the transaction of the request that it belongs to."""

    pk = models.CompositePrimaryKey("player", "scope", "key")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    scope = models.CharField(max_length=36, blank=True, help_text="Keeps keys apart: usually the id in the path.")
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    subject = models.UUIDField(help_text="The game or the tournament that the request answered with.")
    created_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
