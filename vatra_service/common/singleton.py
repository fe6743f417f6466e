from typing import Self

from django.db import models


class Singleton(models.Model):
    """A table of one row. A subclass adds `only_one_row` to its constraints."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    class Meta:
        abstract = True

    @classmethod
    def current(cls) -> Self:
        return cls._default_manager.first() or cls()


only_one_row = models.CheckConstraint(condition=models.Q(id=1), name="%(app_label)s_%(class)s_one_row")
