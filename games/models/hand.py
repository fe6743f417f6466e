"""The play of each hand as plain rows. People are named by seat number."""

import uuid
from functools import lru_cache

from django.db import models
from django.db.models import F, Q

from games.models.choices import choices, known
from games.models.game import Game
from games.rules.state import LossReason, VoidReason, is_implausible


class Hand(models.Model):
    id = models.UUIDField(primary_key=True, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="hands", db_index=False)
    number = models.PositiveSmallIntegerField()
    dealer = models.PositiveSmallIntegerField()
    deal = models.JSONField(help_text="Each seat's cards. Secret until the hand has ended.")
    dealt_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True, help_text="An ended hand with no result is void.")
    void_reason = models.CharField(max_length=7, choices=choices(VoidReason), blank=True, db_default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="hand_is_dealt_once"),
            models.CheckConstraint(condition=Q(number__gte=1), name="hand_counts_from_one"),
        ]

    def __str__(self) -> str:
        return f"Hand {self.number}"

    @staticmethod
    @lru_cache(maxsize=4096)
    def id_of(game_id: str, number: int) -> uuid.UUID:
        """Derived, so that a pass can be stored without looking its hand up."""
        return uuid.uuid5(uuid.UUID(game_id), str(number))


class Pass(models.Model):
    """A card that moved, or was offered and refused."""

    pk = models.CompositePrimaryKey("hand", "seq")
    hand = models.ForeignKey(Hand, models.CASCADE, related_name="passes", db_index=False)
    seq = models.PositiveIntegerField(help_text="Of its event.")
    giver = models.PositiveSmallIntegerField()
    receiver = models.PositiveSmallIntegerField()
    card = models.CharField(max_length=5)
    refused = models.BooleanField()
    auto = models.BooleanField(help_text="The server chose for a person.")
    at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "passes"
        constraints = [
            models.CheckConstraint(
                condition=Q(receiver=F("giver") + 1) | Q(receiver=0, giver__gt=0), name="pass_goes_left"
            )
        ]

    def __str__(self) -> str:
        return f"Seat {self.giver} to seat {self.receiver}"


class Result(models.Model):
    hand = models.OneToOneField(Hand, models.CASCADE, primary_key=True, related_name="result")
    winner = models.PositiveSmallIntegerField()
    loser = models.PositiveSmallIntegerField()
    reason = models.CharField(max_length=6, choices=choices(LossReason))

    class Meta:
        constraints = [
            known("reason", LossReason),
            models.CheckConstraint(condition=~Q(winner=F("loser")), name="result_winner_is_not_loser"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.loser} lost to seat {self.winner}"


class Reaction(models.Model):
    result = models.ForeignKey(Result, models.CASCADE, related_name="reactions", db_index=False)
    seat = models.PositiveSmallIntegerField()
    ms = models.PositiveBigIntegerField(null=True, help_text="The time that counted. Null for a miss.")
    elapsed_ms = models.PositiveBigIntegerField(null=True, help_text="The time that the server measured.")
    server_delay_ms = models.PositiveBigIntegerField(db_default=0, help_text="The part of that which was its own.")
    reported_ms = models.PositiveBigIntegerField(null=True, help_text="The time that the client sent, if it sent one.")
    by_fire = models.BooleanField(help_text="A second Fire call stood for the slam.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["result", "seat"], name="reaction_one_per_seat"),
            models.CheckConstraint(
                condition=Q(ms__isnull=True, elapsed_ms__isnull=True)
                | Q(ms__isnull=False, elapsed_ms__isnull=False, ms__lte=F("elapsed_ms")),
                name="reaction_counts_at_most_elapsed",
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.seat}"

    @property
    def implausible(self) -> bool:
        return is_implausible(self.ms, self.reported_ms)
