"""Making, changing and deleting a circle. A caller that passes a circle or a player has locked it."""

from typing import Any

import msgspec
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from circles import membership, problems, scoring, signals
from circles.models import CODE_LENGTH, Circle
from games.live import outdated_views
from games.models import Game, Terms
from games.rules.options import Options
from games.selectors import snapshots
from games.selectors.access import Viewer
from games.selectors.evenings import evening_of
from games.selectors.snapshots import GameSnapshot
from games.services import locking, terms
from players.models import Player
from vatra_service.api.problems import NOT_ALLOWED
from vatra_service.common import spelled_codes


def create(name: str, leader: Player | None, **fields: Any) -> Circle:
    """`fields` are as for `change`."""
    return _found(Circle(name=name, options=msgspec.to_builtins(Options())), leader, fields)


def create_from_game(table: GameSnapshot, viewer: Viewer, name: str, leader: Player, **fields: Any) -> Circle:
    """Takes the table's terms and options, and those games of its evening that the leader could watch.

    A game that has a circle keeps it.
    """
    if table.state.tournament:
        raise NOT_ALLOWED(_("A tournament's table cannot become a circle."), {"case": "tournament"})
    circle = Circle(name=name, from_game_id=table.id, options=msgspec.to_builtins(table.state.options))
    circle.terms = Terms.objects.get(pk=table.state.setup.terms_id)
    _found(circle, leader, fields)
    game_ids = locking.lock_and_outdate(lambda: [each.id for each in evening_of(snapshots.load(table.id), viewer).seen])
    evening = {each.id: each for each in snapshots.load_many(game_ids)}
    if taken := evening[table.id].circle:
        raise problems.HAS_A_CIRCLE(_("This evening belongs to a circle already."), {"circle": taken})
    Game.objects.filter(pk__in=game_ids, circle_id=None).update(circle_id=circle.pk)
    scoring.score_earlier_games(circle, [each for each in evening.values() if each.circle is None])
    outdated_views.announce(game_ids)
    return circle


def change(
    circle: Circle,
    options: dict[str, Any] | None = None,
    plan: str | None = None,
    penalties: dict[str, str] | None = None,
    new_code: bool = False,
    **fields: Any,
) -> None:
    """Whatever is left out stays. Tables that are open keep their terms and options."""
    present = circle.terms if circle.terms_id else None
    if (plan or penalties or not present) and (chosen := terms.choose(plan, penalties, present)):
        chosen.save(force_insert=True)
        circle.terms = chosen
    circle.options = msgspec.to_builtins(replace(circle.game_options, **options or {}))
    if new_code:  # which is for keeping someone out, so the way in from the first evening ends too
        circle.code, circle.from_game = _free_code(), None
    for name, value in fields.items():
        setattr(circle, name, value)
    circle.save()


def delete(circle: Circle) -> None:
    """Its games stay, and so do the points that they gave in seasons."""
    signals.deleting.send(Circle, circle=circle)
    locking.lock_and_outdate(lambda: locking.ids_of(circle.games))
    outdated_views.announce(locking.ids_of(circle.games.unfinished()))
    circle.games.update(circle_id=None)
    circle.scores.filter(in_seasons=False).delete()
    circle.delete()


def _found(circle: Circle, leader: Player | None, fields: dict[str, Any]) -> Circle:
    circle.code = _free_code()
    change(circle, **fields)
    if leader:
        membership.add(circle, leader, leader=True)
    return circle


def _free_code() -> str:
    while Circle.objects.filter(code=(code := spelled_codes.generate(CODE_LENGTH))).exists():
        pass
    return code
