"""Opening, arranging and joining tables. Locks are taken in one order: the player, then older games before newer."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import UUIDField
from msgspec.structs import replace

from games import engine
from games.engine.idempotency import Key
from games.models import Game
from games.rules import commands as c
from games.rules.legal import objection, seat_for
from games.rules.options import Options, Setup, Visibility
from games.rules.state import Phase
from games.selectors import tables
from games.selectors.tables import Table
from games.services import terms
from players import accounts
from players.models import Player
from vatra_service.api.problems import ProblemType
from vatra_service.common import clock
from vatra_service.common.compiled import CompiledQuery, Parameter

MAX_UNFINISHED_GAMES = 20
TOO_MANY_GAMES = ProblemType(409, "too_many_games", "Too many games")

_open_games = CompiledQuery(
    lambda: Game.objects.unfinished().filter(seats__player=Parameter(UUIDField()), seats__left=False).values_list("id")
)


class SetupChanges(NamedTuple):
    """What a host asks for. Whatever is left out keeps its default, or stays as it is."""

    visibility: Visibility | None = None
    options: Mapping[str, Any] = {}
    plan: str | None = None
    penalties: dict[str, str] | None = None

    def applied_to(self, setup: Setup, terms_id: str | None = None) -> Setup:
        options = replace(setup.options, **self.options)
        return Setup(self.visibility or setup.visibility, options, terms_id or setup.terms_id)


@transaction.atomic
def create(host: Player, changes: SetupChanges, key: Key | None = None) -> Table:
    defaults = Setup(Visibility.PRIVATE, Options(), terms.choose(changes.plan, changes.penalties))
    _admit(host)
    return engine.open_table(str(host.pk), changes.applied_to(defaults), key)


def rearrange(table: Table, host: Player, changes: SetupChanges) -> Table:
    engine.catch_up(table)
    with transaction.atomic():
        table = _locked(table.id)  # what is left out stays as it is now
        terms_id = terms.choose(changes.plan, changes.penalties, table) if changes.plan or changes.penalties else None
        return engine.play(table.id, str(host.pk), c.ChangeSetup(changes.applied_to(table.state.setup, terms_id)))


def join(
    table: Table, player: Player, key: Key | None = None, *, invited: bool = True, agrees_to: int | None = None
) -> Table:
    table = engine.catch_up(table)
    with transaction.atomic():
        if table.state.phase is Phase.LOBBY:  # no seat is taken later on
            _admit(player, besides=table.id)
        return engine.order(table.id, c.Join(str(player.pk), agrees_to, invited), key)


def rematch(table: Table, player: Player, key: Key | None = None) -> Table:
    state = engine.catch_up(table).state
    if refusal := objection(state, seat_for(state, str(player.pk), c.LinkRematch), c.Action.REMATCH, clock.now_ms()):
        raise refusal
    with transaction.atomic():
        accounts.lock(player)
        table = newest = _locked(table.id)
        while newest.state.rematch:
            newest = engine.catch_up(_locked(newest.state.rematch))
            if newest.state.phase is not Phase.ABORTED:
                return join(newest, player, key, agrees_to=1 if newest.state.setup == state.setup else None)
        terms.require_allowed(table.plan)
        _admit(player)
        bots = [seat.bot for seat in state.seats if seat.bot]
        follow_up = engine.open_table(str(player.pk), state.setup, key, bots, state.banned)
        engine.play(table.id, str(player.pk), c.LinkRematch(follow_up.id))
        if newest is not table:  # those who were waiting in the aborted one come along
            engine.order(newest.id, c.NoteReplacement(follow_up.id))
        return follow_up


def _admit(player: Player, besides: str | None = None) -> None:
    accounts.lock(player)
    if not settings.THROTTLE:
        return
    game_ids = {str(game_id) for (game_id,) in _open_games(player.pk)}
    if besides not in game_ids and len(game_ids) >= MAX_UNFINISHED_GAMES:
        raise TOO_MANY_GAMES(
            f"You are in {MAX_UNFINISHED_GAMES} unfinished games. Finish or leave one first.",
            {"most": MAX_UNFINISHED_GAMES},
        )


def _locked(game_id: str) -> Table:
    # The game alone, and read afterwards: rows joined to a locked one are stale after waiting for it.
    Game.objects.select_for_update(no_key=True).values("pk").get(pk=game_id)
    return tables.load(game_id)
