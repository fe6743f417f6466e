"""Opening, arranging and joining tables. Locks are taken in one order: the player, then older games before newer."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from msgspec.structs import replace

from games.engine import chance, store, write_path
from games.engine.idempotency import Key
from games.models import Game
from games.rules import commands as c
from games.rules import lobby
from games.rules.decide import decide_move, decide_order, open_table
from games.rules.decision import Decision, Occasion
from games.rules.legal import objection
from games.rules.options import BotLevel, Options, Setup, Visibility
from games.rules.state import Phase, State
from games.selectors import tables
from games.selectors.access import no_such_game
from games.selectors.tables import Table
from games.services import terms
from players import accounts
from players.models import Player
from vatra_service.api.problems import ProblemType
from vatra_service.common import clock

MAX_UNFINISHED_GAMES = 20
TOO_MANY_GAMES = ProblemType(409, "too_many_games", "Too many games")


class SetupChanges(NamedTuple):
    """What a host asks for. Whatever is left out keeps its default, or stays as it is."""

    visibility: Visibility | None = None
    options: Mapping[str, Any] = {}
    plan: str | None = None
    penalties: dict[str, str] | None = None

    def applied_to(self, setup: Setup, terms_id: str | None = None) -> Setup:
        options = replace(setup.options, **self.options)
        return Setup(self.visibility or setup.visibility, options, terms_id or setup.terms_id)


def create(host: Player, wishes: SetupChanges, key: Key | None = None) -> Table:
    with transaction.atomic():
        defaults = Setup(Visibility.PRIVATE, Options(), terms.choose(wishes.plan, wishes.penalties))
        _admit(host)
        return _open(host, wishes.applied_to(defaults), key)


def rearrange(table: Table, host: Player, wishes: SetupChanges) -> Table:
    table = write_path.catch_up(table, clock.now_ms())
    with transaction.atomic():
        terms_id = terms.choose(wishes.plan, wishes.penalties, table) if wishes.plan or wishes.penalties else None

        def decide(state: State, occasion: Occasion) -> Decision:
            seat = write_path.seat_for(state, str(host.pk), c.ChangeSetup)
            return decide_move(state, seat, c.ChangeSetup(wishes.applied_to(state.setup, terms_id)), occasion)

        return write_path.change(table, decide)


def join(
    table: Table, player: Player, key: Key | None = None, *, invited: bool = True, agrees_to: int | None = None
) -> Table:
    def decide(state: State, occasion: Occasion) -> Decision:
        if not invited and state.setup.visibility is Visibility.PRIVATE:  # it may have just become so
            raise no_such_game()
        return decide_order(state, c.Join(str(player.pk), agrees_to), occasion)

    table = write_path.catch_up(table, clock.now_ms())
    with transaction.atomic():
        if table.state.phase is Phase.LOBBY:  # no seat is taken later on
            _admit(player, besides=table.id)
        return write_path.change(table, decide, key=key)


def rematch(table: Table, player: Player, key: Key | None = None) -> Table:
    now = clock.now_ms()
    state = write_path.catch_up(table, now).state
    seat = write_path.seat_for(state, str(player.pk), c.LinkRematch)
    if refusal := objection(state, seat, c.Action.REMATCH, now):
        raise refusal
    with transaction.atomic():
        accounts.lock(player)
        table = newest = _locked(table.id)
        while newest.state.rematch:
            newest = write_path.catch_up(_locked(newest.state.rematch), now)
            if newest.state.phase is not Phase.ABORTED:
                return join(newest, player, key, agrees_to=1 if newest.state.setup == state.setup else None)
        terms.require_allowed(table.plan)
        _admit(player)
        bots = [seat.bot for seat in state.seats if seat.bot]
        follow_up = _open(player, state.setup, key, bots, state.banned)
        write_path.play(table, str(player.pk), c.LinkRematch(follow_up.id))
        if newest is not table:  # those who were waiting in the aborted one come along
            write_path.order(newest, c.NoteReplacement(follow_up.id))
        return follow_up


def _open(
    host: Player, setup: Setup, key: Key | None, bots: Sequence[BotLevel] = (), banned: tuple[str, ...] = ()
) -> Table:
    now = clock.now_ms()
    decision = open_table(str(host.pk), setup, Occasion(now, now, chance.source()), banned)
    for level in bots:
        lobby.add_bot(decision, level)
    return store.create(decision, key)


def _admit(player: Player, besides: str | None = None) -> None:
    accounts.lock(player)
    if not settings.THROTTLE:
        return
    open_games = Game.objects.unfinished().filter(seats__player=player, seats__left=False)
    game_ids = set(map(str, open_games.values_list("id", flat=True)))
    if besides not in game_ids and len(game_ids) >= MAX_UNFINISHED_GAMES:
        raise TOO_MANY_GAMES(
            f"You are in {MAX_UNFINISHED_GAMES} unfinished games. Finish or leave one first.",
            {"most": MAX_UNFINISHED_GAMES},
        )


def _locked(game_id: str) -> Table:
    # The game alone, and read afterwards: rows joined to a locked one are stale after waiting for it.
    Game.objects.select_for_update(no_key=True).values("pk").get(pk=game_id)
    return tables.load(game_id)
