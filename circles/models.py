import uuid
from typing import Self

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from games.models import Game, Outcome, Terms
from games.models.choices import known
from games.models.game import MAX_NAME, GameQuerySet
from games.rules.options import Options
from vatra_service.common import clock

CODE_LENGTH = 10  # a game's has eight and a tournament's seven, so one box can take any of them
MOST_MEMBERS = 200
MOST_CIRCLES = 50  # that one player is a member of


class Circle(models.Model):
    """Code that changes a circle, its members or its real-card scores locks this row first."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    code = models.CharField(_("Code"), max_length=CODE_LENGTH, unique=True)
    name = models.CharField(_("Name"), max_length=MAX_NAME)
    closed = models.BooleanField(_("Closed"), default=False, help_text=_("Nobody can join with its code."))
    options = models.JSONField(default=dict)
    terms = models.ForeignKey(Terms, models.PROTECT, "circles")
    from_game = models.ForeignKey(
        Game, models.SET_NULL, "+", null=True, blank=True, help_text="Those who played that evening need no code."
    )
    imported_as = models.CharField(
        max_length=MAX_NAME, blank=True, help_text="The class of a member list that it was made for."
    )
    created_at = models.DateTimeField(_("Created at"), default=clock.now)

    class Meta:
        verbose_name = _("circle")
        verbose_name_plural = _("circles")
        indexes = [models.Index(fields=["created_at", "id"], name="circle_by_age")]
        constraints = [
            models.UniqueConstraint(fields=["imported_as"], condition=~Q(imported_as=""), name="circle_one_per_class")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def game_options(self) -> Options:
        return msgspec.convert(self.options, Options)

    @property
    def games(self) -> GameQuerySet:
        return Game.objects.filter(circle_id=self.pk)


class MemberStatus(models.TextChoices):
    CURRENT = "current"
    LEFT = "left"
    REMOVED = "removed"
    BANNED = "banned"


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> Self:
        return self.filter(status=MemberStatus.CURRENT)


class Member(models.Model):
    """Someone who is or was in a circle."""

    circle = models.ForeignKey(Circle, models.CASCADE, "members", db_index=False)
    # Only a guest who never played is deleted.
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", verbose_name=_("Player"))
    status = models.CharField(max_length=7, choices=MemberStatus, default=MemberStatus.CURRENT)
    leader = models.BooleanField(_("Leader"), default=False)
    without_device = models.BooleanField(
        default=False, help_text="A guest whom a leader added by name, and who has never signed in."
    )
    joined_at = models.DateTimeField(_("Joined at"), default=clock.now)
    named_at = models.DateTimeField(default=clock.now, help_text="Since when they have had their name here.")

    objects = MemberQuerySet.as_manager()

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["circle", "player"], name="member_joins_once"),
            known("status", MemberStatus.values),
            models.CheckConstraint(
                condition=Q(leader=False) | Q(status=MemberStatus.CURRENT.value, without_device=False),
                name="member_who_leads_is_here",
            ),
        ]

    def __str__(self) -> str:
        return f"Member {self.pk}"


class Score(models.Model):
    """One game's result in a circle. A game with real cards has no `game`, and one that is still in play no places.

    One that is `in_seasons` outlives its circle, so that deleting a circle changes no season.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    circle = models.ForeignKey(Circle, models.SET_NULL, "scores", null=True, db_index=False)
    game = models.OneToOneField(Game, models.CASCADE, null=True, related_name="+")
    played_at = models.DateTimeField(help_text="When it ended.")
    in_seasons = models.BooleanField(default=False, help_text="It was dealt at the circle's table, to people only.")

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["circle", "played_at", "id"], name="score_by_age"),
            models.Index(fields=["played_at"], condition=Q(in_seasons=True), name="score_in_seasons"),
        ]

    def __str__(self) -> str:
        return f"Score {self.pk}"


class Place(models.Model):
    """What one person did in a scored game."""

    score = models.ForeignKey(Score, models.CASCADE, "places", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "+")
    outcome = models.CharField(max_length=4, choices=Outcome)
    slams = models.PositiveSmallIntegerField(default=0)
    counted_ms = models.PositiveBigIntegerField(default=0, help_text="Of those slams together.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["score", "player"], name="place_is_scored_once")]

    def __str__(self) -> str:
        return f"Place {self.pk}"
