import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q

from games.models.game import Game
from games.rules.cards import Suit
from vatra_service.common import clock
from vatra_service.common.singleton import Singleton, only_one_row

MAX_PENALTY = 200


class PenaltyTexts(models.Model):
    spades = models.CharField(max_length=MAX_PENALTY)
    hearts = models.CharField(max_length=MAX_PENALTY)
    diamonds = models.CharField(max_length=MAX_PENALTY)
    clubs = models.CharField(max_length=MAX_PENALTY)

    class Meta:
        abstract = True

    @property
    def penalties(self) -> dict[str, str]:
        return {suit.value: getattr(self, suit) for suit in Suit}


_four_penalties = models.CheckConstraint(
    condition=Q(*(~Q((suit.value, "")) for suit in Suit)), name="%(class)s_has_four_penalties"
)


class PunishmentPlan(PenaltyTexts):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=80)
    contact = models.BooleanField(help_text="The penalties involve touching the loser.")
    withdrawn = models.BooleanField(default=False, help_text="No new table may use it. Open tables keep their terms.")

    class Meta:
        constraints = [_four_penalties]

    def __str__(self) -> str:
        return self.name


class Terms(PenaltyTexts):
    """A table's own copy of its penalties, shared by its agreements, its punishment and its rematches."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    plan = models.ForeignKey(
        PunishmentPlan, models.PROTECT, to_field="slug", null=True, blank=True, help_text="Empty if a host wrote them."
    )
    created_at = models.DateTimeField(default=clock.now, db_index=True)

    class Meta:
        verbose_name_plural = "terms"
        constraints = [_four_penalties]

    def __str__(self) -> str:
        return f"Terms ({self.plan_id or 'host-written'})"


class Agreement(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="agreements", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="agreements")
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="agreements")
    revision = models.PositiveIntegerField()
    agreed_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "player", "revision"], name="agreement_is_given_once")]

    def __str__(self) -> str:
        return f"Agreement to revision {self.revision}"


class TermsPolicy(Singleton):
    default_plan = models.ForeignKey(
        PunishmentPlan, models.PROTECT, to_field="slug", default="traditional", related_name="+"
    )
    custom_penalties = models.BooleanField(default=True, help_text="A host may write a table's penalties.")

    class Meta:
        verbose_name_plural = "terms policy"
        constraints = [only_one_row]

    def __str__(self) -> str:
        return "Terms policy"
