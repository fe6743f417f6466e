from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from games.models.choices import among, choices
from games.models.game import Game, Seat
from games.models.terms import Terms
from games.rules.state import PunishmentStatus

SETTLED = (PunishmentStatus.SERVED, PunishmentStatus.FORGIVEN)


class Punishment(models.Model):
    """Written when the named card shows, so nothing in it is secret."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="punishment")
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="punishments")
    winner = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    loser = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    commitment = models.CharField(max_length=64)
    salt = models.CharField(max_length=32)
    deck = models.JSONField()
    named = models.CharField(max_length=3)
    spades = models.PositiveSmallIntegerField()
    hearts = models.PositiveSmallIntegerField()
    diamonds = models.PositiveSmallIntegerField()
    clubs = models.PositiveSmallIntegerField()
    status = models.CharField(_("Status"), max_length=8, choices=choices([PunishmentStatus.OWED, *SETTLED]))
    created_at = models.DateTimeField()
    settled_at = models.DateTimeField(_("Settled at"), null=True, blank=True)

    class Meta:
        verbose_name = _("punishment")
        verbose_name_plural = _("punishments")
        indexes = [
            models.Index(fields=["created_at", "game"], name="punishment_by_age"),
            models.Index(fields=["status", "created_at", "game"], name="punishment_by_status"),
        ]
        constraints = [
            models.CheckConstraint(condition=~Q(winner=F("loser")), name="punishment_winner_is_not_loser"),
            models.CheckConstraint(
                condition=Q(spades__lte=13, hearts__lte=13, diamonds__lte=13, clubs__lte=13),
                name="punishment_fits_in_a_deck",
            ),
            models.CheckConstraint(
                condition=Q(status=PunishmentStatus.OWED.value, settled_at__isnull=True)
                | among("status", SETTLED) & Q(settled_at__isnull=False),
                name="punishment_is_owed_until_settled",
            ),
        ]

    def __str__(self) -> str:
        return _("Punishment of game %(id)s") % {"id": str(self.game_id)[:8]}
