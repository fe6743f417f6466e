from django.db import models

from vatra_service.common.singleton import Singleton, only_one_row


class Installation(Singleton):
    """Settled when the database is made. One that 1.0.0 or 1.1.0 made has no row, and so has the defaults."""

    time_zone = models.CharField(max_length=64, default="UTC")

    class Meta:
        constraints = [only_one_row]
        default_permissions = ()

    def __str__(self) -> str:
        return self.time_zone
