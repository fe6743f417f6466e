from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Subquery

from games.models import Appearance, Finish, FinishCount, Outcome, Punishment, Rating, Rivalry, Seat, Statistics, Strike
from games.stats import points_changes
from games.stats.ledger import Ledger, save_appearances
from games.stats.summaries import summarise
from vatra_service.db import locks

_BATCH = 200


def rebuild(progress: Callable[[int], object] = lambda games: None) -> None:
    """Works all figures out again. Play goes on meanwhile: finishing games wait only for the last step."""
    while not _rebuild(progress):
        pass
    _catch_up_with_settlements()


def _rebuild(progress: Callable[[int], object]) -> bool:
    """False if staff changed the struck games meanwhile."""
    with no_game_finishing():
        settled, struck = latest_finish(), struck_games()
    ledger = Ledger(struck)
    _add_games(ledger, 0, settled, progress)
    # Appearances are overwritten, so that no history is ever empty. Only those without a seat are left to delete.
    Appearance.objects.exclude(Exists(Seat.objects.filter(game=OuterRef("game"), player=OuterRef("player")))).delete()
    with no_game_finishing():
        if struck_games() != struck:
            return False
        _add_games(ledger, settled, latest_finish(), progress)
        for model in (Statistics, Rating, Rivalry, FinishCount):
            model.objects.all().delete()
        ledger.save()
        points_changes.note_everyone()
    return True


def _catch_up_with_settlements() -> None:
    """A punishment may have been settled between the reading of its game and the writing of its lines."""
    status = Subquery(Punishment.objects.filter(game=OuterRef("game")).values("status"))
    behind = Appearance.objects.exclude(outcome=Outcome.SAFE).exclude(punishment_status=status)
    while behind.update(punishment_status=status):
        pass


def _add_games(ledger: Ledger, after: int, through: int, progress: Callable[[int], object]) -> None:
    while finishes := list(Finish.objects.filter(pk__gt=after, pk__lte=through).order_by("pk")[:_BATCH]):
        save_appearances([appearance for game in summarise(finishes) for appearance in ledger.add(game)])
        after = finishes[-1].pk
        progress(len(finishes))


def struck_games() -> set[UUID]:
    return set(Strike.objects.in_force().values_list("game", flat=True))


def latest_finish() -> int:
    return Finish.objects.aggregate(latest=Max("pk"))["latest"] or 0


@contextmanager
def no_game_finishing() -> Iterator[None]:
    with transaction.atomic():
        locks.lock_table(Statistics)
        yield
