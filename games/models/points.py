"""What ratings and seasons are corrected by, and how a process learns that their points have changed."""

from django.db import models

from games.models.game import Game


class StrikeQuerySet(models.QuerySet["Strike"]):
    def in_force(self) -> "StrikeQuerySet":
        return self.filter(lifted=False)


class Strike(models.Model):
    """Staff took a game out of ratings and seasons. Code that changes these rows locks the statistics first.

    Each decision makes a new row, so the ids of the pending ones show whether staff have decided anything since.
    """

    game = models.OneToOneField(Game, models.CASCADE, related_name="strike")
    lifted = models.BooleanField(default=False, help_text="The game counts again.")
    pending = models.BooleanField(default=True, help_text="The ratings have yet to be worked out again.")

    objects = StrikeQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Strike {self.pk}"


class PointsChange(models.Model):
    """Says whose points may have changed: those of a game's players, of one player, or with neither, everyone's.

    It has no foreign keys, so that writing it waits for no lock.
    """

    game_id = models.UUIDField(null=True)
    player_id = models.UUIDField(null=True)
    stamp = models.BigIntegerField(help_text="Drawn by lot, as a restored database gives the same ids again.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Change {self.pk}"
