from django.db import models

from games.models import Game
from vatra_service.common.singleton import Singleton, only_one_row


class Mark(Singleton):
    """A sandbox's database has this row, and no other database has."""

    class Meta:
        constraints = [only_one_row]
        default_permissions = ()

    def __str__(self) -> str:
        return "sandbox"


class GameScript(models.Model):
    """Stored, because any web process or worker may be the one that deals."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    hand = models.PositiveIntegerField(default=0, help_text="The number of the hand that `dealer` and `hands` are for.")
    dealer = models.PositiveSmallIntegerField(null=True)
    hands = models.JSONField(default=list)
    deck = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.game_id)
