"""The one table that follows a game, whoever asks for it first."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from msgspec.structs import replace

from games import engine
from games.engine.commands import Key
from games.models import Game, Terms
from games.rules import commands as c
from games.rules import events as e
from games.rules.legal import objection, organisers_rematch_objection, seat_for
from games.rules.options import MIN_PLAYERS
from games.rules.refusals import Case, Refusal, Why
from games.rules.state import Phase, RematchOf
from games.selectors import access, snapshots
from games.selectors.evenings import games_led_to
from games.selectors.snapshots import GameSnapshot
from games.services import lobby, locking, terms
from players import accounts
from players.models import Player
from vatra_service.common import clock


def for_a_player(table: GameSnapshot, player: Player, key: Key | None = None) -> GameSnapshot:
    """Seats them in the rematch, which they host if it is new."""
    state, player_id = engine.catch_up(table).state, str(player.pk)
    if refusal := objection(state, seat_for(state, player_id, c.LinkRematch), c.Action.REMATCH, clock.now_ms()):
        raise refusal
    _abort_if_idle(table)
    with transaction.atomic():
        earlier = _locked(table, player)
        if state.organiser and not state.is_organiser(player_id) and _taken_by_new_players(earlier):
            raise Refusal(Why.NOT_ALLOWED, case=Case.NEW_PLAYERS)
        if not (existing := earlier[-1].state.rematch):
            if waiting := _latecomers_lobby(earlier, player_id):
                _link(earlier, waiting.id, player_id)
                return engine.run(lobby.joining(waiting.id, player, key))
            return _open(earlier, player_id, terms.renewed(earlier[0].terms()), key)
    same_setup = snapshots.load(existing).state.setup == state.setup
    return engine.run(lobby.joining(existing, player, key, agrees_to=1 if same_setup else None))


def for_the_organiser(table: GameSnapshot, organiser: Player, key: Key | None = None) -> GameSnapshot:
    """Gives them the rematch, which is empty and has no host if it is new."""
    if refusal := organisers_rematch_objection(engine.catch_up(table).state):
        raise refusal
    _abort_if_idle(table)
    with transaction.atomic():
        earlier = _locked(table, organiser)
        if not (existing := earlier[-1].state.rematch):
            return _open(earlier, None, terms.renewed_or_default(earlier[0].terms()), key)
    return engine.order(existing, c.NoteRequest(), key)


def _latecomers_lobby(earlier: list[GameSnapshot], player_id: str) -> GameSnapshot | None:
    """A lobby of the game's circle in which too few wait to play by themselves, and which can take this table in."""
    table, banned = earlier[0], {each for game in earlier for each in game.state.banned}
    for found in snapshots.load_many(_circles_lobbies(table)):
        state, everyone = found.state, found.state.player_ids | table.state.player_ids
        few_people = len(state.seats) == len(state.people) < MIN_PLAYERS and not state.rematch_of
        fits = len(everyone) <= state.options.max_players and banned <= set(state.banned)
        if few_people and fits and access.circle_lets_watch(found, player_id):
            return found
    return None


def _circles_lobbies(table: GameSnapshot) -> list[str]:
    if table.circle is None or table.state.organiser:
        return []
    lobbies = Game.objects.filter(circle_id=table.circle, phase=Phase.LOBBY, organiser=None, deadline__gt=clock.now())
    return locking.ids_of(lobbies.filter(~Exists(Game.objects.filter(rematch=OuterRef("pk")))))


def _taken_by_new_players(earlier: list[GameSnapshot]) -> bool:
    """Whether only others sit at the next table, or others have been dealt a game since, so that it is theirs."""
    ours = {each.id for each in games_led_to(earlier[0], snapshots.find)}
    existing = earlier[-1].state.rematch
    if existing and snapshots.load(existing).state.player_ids:
        return existing not in ours
    return any(each.state.hand and each.id not in ours for each in earlier)


def _abort_if_idle(table: GameSnapshot) -> None:
    if existing := _with_aborted_rematches(table.id)[-1].state.rematch:
        engine.catch_up(snapshots.load(existing))


def _locked(table: GameSnapshot, caller: Player) -> list[GameSnapshot]:
    def to_be_linked() -> list[str]:
        earlier = _with_aborted_rematches(table.id)
        return [_last_game(earlier), *(each.id for each in earlier), *_circles_lobbies(table)]

    accounts.lock(caller)
    locking.lock_games(to_be_linked)
    return _with_aborted_rematches(table.id)


def _with_aborted_rematches(game_id: str) -> list[GameSnapshot]:
    """The game, its rematch, that one's rematch and so on, up to the first rematch that was not aborted."""
    tables = [snapshots.load(game_id)]
    while (next_id := tables[-1].state.rematch) and (table := snapshots.load(next_id)).state.phase is Phase.ABORTED:
        tables.append(table)
    return tables


def _last_game(earlier: list[GameSnapshot]) -> str:
    """A rematch that never started leaves that part to the game before it."""
    latest = earlier[-1]
    return latest.state.rematch_of.game if latest.state.rematch_of else latest.id


def _open(earlier: list[GameSnapshot], host_id: str | None, new_terms: Terms | None, key: Key | None) -> GameSnapshot:
    table, state = earlier[0], earlier[0].state
    banned = tuple(dict.fromkeys(player_id for each in earlier for player_id in each.state.banned))
    if host_id in banned:
        raise Refusal(Why.NOT_ALLOWED, case=Case.BANNED)
    setup = replace(state.setup, terms_id=str(new_terms.pk)) if new_terms else state.setup
    last = snapshots.load(_last_game(earlier))
    rematch_of = RematchOf(
        last.id, people=len(last.state.people), was_public=any(each.state.was_public for each in earlier)
    )
    opening = engine.Opening(
        e.TableOpened(host_id, setup, banned, agreed=not new_terms, organiser=state.organiser, rematch_of=rematch_of),
        bots=tuple((seat.number, seat.bot) for seat in state.seats if seat.bot and host_id),  # a seat gives a name
        new_terms=new_terms,
        name=table.name,
        reference=table.reference,
    )
    opened = engine.open_table(opening, key)
    _link(earlier, opened.id, host_id)
    return opened


def _link(earlier: list[GameSnapshot], rematch_id: str, player_id: str | None) -> None:
    """Those who were waiting in an aborted rematch come along, and so do those who are still at the last game."""
    table = earlier[0]
    to_link = {table.id, earlier[-1].id, _last_game(earlier)}
    if player_id:
        engine.play(table.id, player_id, c.LinkRematch(rematch_id))
        to_link.remove(table.id)
    for game_id in sorted(to_link):
        engine.order(game_id, c.NoteRematch(rematch_id))
