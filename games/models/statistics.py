"""What is counted when a game finishes. All but `Finish` can be rebuilt from the stored games."""

from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from games.models.choices import known
from games.models.game import Game
from games.rules.cards import Suit


class Finish(models.Model):
    """The facts of a game's end that could not be worked out later. `id` is its number in the order of finishing."""

    game = models.OneToOneField(Game, models.CASCADE, related_name="finish")
    finished_at = models.DateTimeField()
    had_bots = models.BooleanField()
    rated = models.BooleanField(help_text="At its first deal, it had no bots and no guests.")

    class Meta:
        verbose_name_plural = "finishes"
        constraints = [models.CheckConstraint(condition=~Q(rated=True, had_bots=True), name="finish_rates_no_bots")]

    def __str__(self) -> str:
        return f"Finish {self.pk}"


class Outcome(models.TextChoices):
    """`safe`: the player was neither the punishment's winner nor its loser."""

    WON = "won"
    LOST = "lost"
    SAFE = "safe"


class Appearance(models.Model):
    """One person in one finished game: a line of their history."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="appearances", db_index=False)
    finish = models.ForeignKey(Finish, models.CASCADE, related_name="appearances", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    finished_at = models.DateTimeField()
    public = models.BooleanField()
    traveling_card = models.BooleanField()
    outcome = models.CharField(max_length=4, choices=Outcome)
    rating = models.FloatField(null=True, help_text="After this game, if it was rated.")
    punishment_status = models.CharField(max_length=8, blank=True, help_text="A copy, for the winner and the loser.")
    slams = models.PositiveSmallIntegerField(default=0, db_default=0)
    counted_ms = models.PositiveBigIntegerField(default=0, db_default=0, help_text="Of those slams together.")

    class Meta:
        indexes = [
            models.Index(fields=["player", "outcome", "finish"], name="appearance_by_outcome"),
            models.Index(fields=["player", "punishment_status", "finish"], name="appearance_by_punishment"),
            models.Index(fields=["finished_at"], condition=Q(rating__isnull=False), name="rated_appearance_by_age"),
            # Holds all that a season adds up, in the order in which it does so.
            models.Index(
                fields=["player", "finished_at", "outcome", "slams", "counted_ms", "rating"],
                condition=Q(rating__isnull=False),
                name="rated_appearance_by_player",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["player", "finish"], name="appearance_is_counted_once"),
            known("outcome", Outcome.values),
        ]

    def __str__(self) -> str:
        return self.outcome


class Statistics(models.Model):
    """A player's totals. Each player has one row for all games, and one that leaves out games with bots."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="statistics", db_index=False)
    with_bots = models.BooleanField()
    games = models.PositiveIntegerField(_("Games"), default=0)
    wins = models.PositiveIntegerField(_("Wins"), default=0)
    losses = models.PositiveIntegerField(_("Losses"), default=0)
    safe_streak = models.PositiveIntegerField(_("Safe streak"), default=0, help_text=_("Games since the last loss."))
    hands = models.PositiveIntegerField(_("Hands"), default=0)
    fires = models.PositiveIntegerField(_("Fires"), default=0)
    passes = models.PositiveIntegerField(_("Passes"), default=0)
    reactions = models.PositiveIntegerField(default=0)
    implausible_reactions = models.PositiveIntegerField(default=0, db_default=0)
    total_reaction_ms = models.PositiveBigIntegerField(default=0)
    best_reaction_ms = models.PositiveBigIntegerField(null=True)
    total_counted_ms = models.PositiveBigIntegerField(default=0, db_default=0)
    best_counted_ms = models.PositiveBigIntegerField(null=True)
    spades = models.PositiveIntegerField(default=0)
    hearts = models.PositiveIntegerField(default=0)
    diamonds = models.PositiveIntegerField(default=0)
    clubs = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name = _("statistics")
        verbose_name_plural = _("statistics")
        constraints = [
            models.UniqueConstraint(fields=["player", "with_bots"], name="statistics_one_per_scope"),
            models.CheckConstraint(condition=Q(games__gte=F("wins") + F("losses")), name="statistics_add_up"),
        ]

    def __str__(self) -> str:
        return _("Statistics of %(player)s") % {"player": self.player}

    @property
    def loss_rate(self) -> float | None:
        return self.losses / self.games if self.games else None

    @property
    def mean_reaction_ms(self) -> int | None:
        return round(self.total_reaction_ms / self.reactions) if self.reactions else None

    @property
    def mean_counted_ms(self) -> int | None:
        return round(self.total_counted_ms / self.reactions) if self.reactions else None

    @property
    def penalties_received(self) -> dict[str, int]:
        return {suit.value: getattr(self, suit) for suit in Suit}


class Rating(models.Model):
    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, primary_key=True, related_name="rating")
    mu = models.FloatField()
    sigma = models.FloatField()
    value = models.FloatField(help_text="The ordinal, scaled to read like an Elo figure.")
    games = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["value", "player"], name="rating_by_value")]

    def __str__(self) -> str:
        return f"{self.value:.0f}"


class Rivalry(models.Model):
    """A player's record against one opponent: one row for all their games, and one for the public ones."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    opponent = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    with_private = models.BooleanField()
    met = models.PositiveBigIntegerField(help_text="Their first game's place in the order of finishing.")
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0, help_text="Games that the player won and the opponent lost.")
    losses = models.PositiveIntegerField(default=0, help_text="Games that the opponent won and the player lost.")

    class Meta:
        verbose_name_plural = "rivalries"
        constraints = [
            models.UniqueConstraint(fields=["player", "opponent", "with_private"], name="rivalry_one_per_scope"),
            models.CheckConstraint(condition=~Q(player=F("opponent")), name="rivalry_takes_two"),
        ]

    def __str__(self) -> str:
        return f"{self.wins} to {self.losses}"


class FinishCount(models.Model):
    """Games finished in a quarter of an hour, from which any time zone's days can be added up.

    A quarter has several rows, so that games which end together seldom wait for the same row.
    """

    SHARDS = 8

    quarter = models.DateTimeField()
    shard = models.PositiveSmallIntegerField()
    games = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["quarter", "shard"], name="finish_count_one_per_shard")]

    def __str__(self) -> str:
        return f"{self.quarter}: {self.games}"

    @staticmethod
    def quarter_of(moment: datetime) -> datetime:
        return moment.replace(minute=moment.minute // 15 * 15, second=0, microsecond=0)
