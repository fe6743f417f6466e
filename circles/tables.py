"""The circle's open table, whoever asks for it first, and the rematches that follow."""

from contextlib import suppress
from datetime import datetime

from circles import selectors, standings
from circles.models import Circle, Member, MemberStatus
from games import engine
from games.engine.commands import Key
from games.engine.follow_ups import StoredEvent, follows
from games.models import Game
from games.rules.events import PlayerJoined, TableOpened
from games.rules.options import Setup, Visibility
from games.rules.refusals import Refusal
from games.rules.state import Phase
from games.selectors.snapshots import GameSnapshot
from games.services import lobby, locking, terms
from players.models import Player
from vatra_service.db import sql


def seat(circle: Circle, player: Player, key: Key | None = None) -> GameSnapshot:
    """The caller has locked the player and the circle, or two who find no table would each open one."""
    locking.lock_games(lambda: [table.id for table in _lobbies(circle)])
    player_id, lobbies = str(player.pk), map(engine.catch_up, _lobbies(circle))
    for table in sorted(lobbies, key=lambda table: table.state.seat_of(player_id) is None):
        if table.state.phase is Phase.LOBBY:
            with suppress(Refusal):  # it is full, or its host has banned this player
                return engine.run(lobby.joining(table.id, player, key))
    new_terms = terms.renewed_or_default(circle.terms)
    setup = Setup(Visibility.PRIVATE, circle.game_options, str((new_terms or circle.terms).pk))
    banned = circle.members.filter(status=MemberStatus.BANNED).values_list("player", flat=True)
    opened = TableOpened(player_id, setup, tuple(map(str, banned)), agreed=False)  # a leader set these terms
    return engine.open_table(engine.Opening(opened, new_terms=new_terms, circle=str(circle.pk)), key)


@follows(TableOpened, PlayerJoined)
def take_in_rematches(events: list[StoredEvent]) -> None:
    """A rematch becomes the circle's when a member sits down at it, or a visitor from tonight's last game.

    It does not simply inherit the circle, or anyone who once played there could host the circle's open table for good.
    """
    for each in events:
        assert isinstance(each.event, TableOpened | PlayerJoined)
        if each.state.rematch_of and (player_id := each.event.player_id):
            last = Game.objects.filter(pk=each.state.rematch_of.game, circle_id__isnull=False)
            for game in last.only("circle_id", "finished_at"):
                if _carries_on(game, player_id, each.at):
                    sql.update(Game, {"id": each.game_id}, {"circle_id": game.circle_id})


def _carries_on(last: Game, player_id: str, now: datetime) -> bool:
    member = Member.objects.filter(circle=last.circle_id, player__pk=player_id).first()
    if member and member.status != MemberStatus.LEFT:
        return member.status == MemberStatus.CURRENT
    tonight = last.finished_at is None or now - last.finished_at < standings.GAP
    return tonight and last.seats.filter(player__pk=player_id).exists()


def _lobbies(circle: Circle) -> list[GameSnapshot]:
    return [table for table in selectors.open_tables([circle.pk])[str(circle.pk)] if table.state.phase is Phase.LOBBY]
