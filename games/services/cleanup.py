"""Deletes what has expired. Nothing here is part of anyone's history."""

from datetime import timedelta
from typing import Any

import structlog
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import Signal

from games.models import Agreement, Game, Handover, Outage, Receipt, Seat
from games.models.game import KEY_LIFETIME
from players.models import Player, SignInCode, Token
from players.tokens import UNUSED_LIFETIME
from vatra_service.common import clock
from vatra_service.db import database

UNUSED_GUEST_LIFETIME = timedelta(days=30)
EVIDENCE_LIFETIME = timedelta(days=30)
_BATCH = 200  # rows in one transaction, which is kept short because moves on SQLite wait for it

cleaning = Signal()  # for other apps' hourly work
log = structlog.get_logger(__name__)


def clean_up() -> None:
    now = clock.now()
    long_ago = now - UNUSED_GUEST_LIFETIME
    unused_guests = Player.objects.filter(
        ~Exists(Token.objects.filter(player=OuterRef("pk"), last_used_at__gte=long_ago)),
        ~Exists(Seat.objects.filter(player=OuterRef("pk"))),
        ~Exists(Agreement.objects.filter(player=OuterRef("pk"))),
        ~Exists(Game.objects.filter(organiser=OuterRef("pk"))),
        guest=True,
        is_staff=False,
        joined_at__lt=long_ago,
    )
    deleted = {
        "keys": _delete(Receipt.objects.filter(created_at__lt=now - KEY_LIFETIME)),
        "tokens": _delete(Token.objects.filter(last_used_at__lt=now - UNUSED_LIFETIME)),
        "codes": _delete(SignInCode.objects.filter(expires_at__lt=now - KEY_LIFETIME)),
        "guests": _delete(unused_guests),
        "sessions": _delete(Session.objects.filter(expire_date__lt=now)),
        "outages": _delete(Outage.objects.filter(ended_at__lt=now - EVIDENCE_LIFETIME)),
        "handovers": _delete(Handover.objects.filter(at__lt=now - EVIDENCE_LIFETIME)),
    }
    if any(deleted.values()):
        log.info("cleaned_up", **deleted)
    cleaning.send(None)


def _delete(rows: QuerySet[Any]) -> int:
    """A DELETE locks its rows in no order, so it gives way to anyone who holds one. The next clean-up goes on."""
    deleted = 0
    try:
        while batch := list(rows.values_list("pk", flat=True)[:_BATCH]):
            with database.brief_transaction():
                rows.filter(pk__in=batch).delete()
            deleted += len(batch)
    except OperationalError as error:
        if not database.met_a_lock(error):
            raise
    return deleted
