"""What the hourly clean-up keeps for circles, and when it deletes one."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from circles import leading
from circles.models import Circle, Member, Score
from players.models import Token
from players.tokens import UNUSED_LIFETIME
from vatra_service.common import clock
from vatra_service.db import locks


def spare_members(**signal: Any) -> Q:
    """A guest may have no device, or be away for the summer."""
    return Q(Exists(Member.objects.current().filter(player=OuterRef("pk"))))


def delete_the_deserted(**signal: Any) -> None:
    """Those in which nobody with a device is left, or only guests who have stayed away until their tokens expired.

    A class stays for the next import.
    """
    long_ago = clock.now() - UNUSED_LIFETIME
    with_a_device = Member.objects.current().filter(circle=OuterRef("pk"), without_device=False)
    has_a_token = Exists(Token.objects.filter(player=OuterRef("player"), last_used_at__gte=long_ago))
    # A guest who signs out loses their token at once, but their friends may still come by the link.
    played = Exists(Score.objects.filter(circle=OuterRef("pk"), played_at__gte=long_ago))
    expected = with_a_device.filter(Q(player__guest=False) | Q(joined_at__gte=long_ago) | Q(has_a_token))
    deserted = Circle.objects.filter(~Exists(with_a_device) | ~Exists(expected) & ~played, imported_as="")
    for circle_id in list(deserted.values_list("id", flat=True)):
        with transaction.atomic():
            locks.lock_one(Circle, circle_id)
            for circle in deserted.filter(pk=circle_id):  # unless someone was added while we waited
                leading.delete(circle)
