"""Puts committed entries in order.

Ids are drawn before a commit and become visible in any order, so a reader who went by them could skip one for good.
Cursors are given afterwards, under a lock that no move takes, and so become visible in order.
"""

from django.db import OperationalError
from django.db.models import F

from notifications import restores
from notifications.models import Entry, FeedEnd
from vatra_service.db import database
from vatra_service.db.compiled import CompiledQuery

_AT_ONCE = 500  # entries in one transaction, which is kept short because moves on SQLite wait for it

_unnumbered = CompiledQuery(lambda: Entry.objects.filter(cursor=None).order_by("id").values_list("id")[:_AT_ONCE])
_end = CompiledQuery(lambda: FeedEnd.objects.values_list("cursor"))


def catch_up() -> int:
    """Gives committed entries their cursors, unless another process is doing so, and returns the last cursor."""
    try:
        while _unnumbered() and _number_some() == _AT_ONCE:
            pass
    except OperationalError as error:
        if not database.met_a_lock(error):
            raise
    return last()


def last() -> int:
    return next((cursor for (cursor,) in _end()), 0)


@database.brief_transaction()
def _number_some() -> int:
    restores.check()
    end = _locked_end()
    if ids := [each for (each,) in _unnumbered()]:
        shift = end.cursor + 1 - ids[0]
        Entry.objects.filter(pk__in=ids).update(cursor=F("id") + shift)
        FeedEnd.objects.update(cursor=ids[-1] + shift)
    return len(ids)


def _locked_end() -> FeedEnd:
    return FeedEnd.objects.select_for_update().get_or_create(pk=1)[0]
