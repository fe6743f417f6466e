"""Runs an admin action on one game, in a transaction of its own, so that a failure leaves the other games alone."""

from collections.abc import Callable

import structlog
from django.db import transaction
from django.utils.translation import gettext as _

from games.models.formats import UNREADABLE
from games.rules.refusals import Refusal
from games.selectors import snapshots
from games.selectors.snapshots import GameSnapshot
from games.services import locking
from games.wording import sentence
from vatra_service.api.problems import Problem
from vatra_service.common.languages import fill
from vatra_service.db import database

log = structlog.get_logger(__name__)


def attempt(
    game_id: object, change: Callable[[GameSnapshot], GameSnapshot], record: Callable[[], object]
) -> str | None:
    """Stores the change with its record, or neither, and returns what stood in the way.

    An exception's own text may name a card, so it is only logged.
    """
    try:
        with transaction.atomic():
            locking.lock_games(lambda: [game_id])
            table = snapshots.load(str(game_id))
            if change(table).version == table.version:
                return _("There was nothing to do.")
            record()
    except Refusal as refusal:
        return fill(sentence(refusal), refusal.params)
    except Problem as problem:
        return problem.details.detail
    except UNREADABLE:
        return _("Its stored state cannot be read. Upgrade Vatra, or restore a backup.")
    except Exception as error:
        if database.met_a_lock(error):
            return _("It is busy. Try again.")
        log.exception("game_stuck", game_id=str(game_id))
        return _("It could not be moved on. The server's log has the cause, under game_stuck.")
    return None
