from uuid import UUID

from players.models import Player
from vatra_service.api.shapes import Shape, Timestamp, timestamp


class PlayerView(Shape, frozen=True):
    id: UUID
    username: str | None
    display_name: str
    guest: bool
    joined_at: Timestamp


class Session(Shape, frozen=True):
    """The token is shown this once. It lasts until it is revoked or has gone unused for a year."""

    player: PlayerView
    token: str


def player_view(player: Player) -> PlayerView:
    return PlayerView(player.id, player.username, player.display_name, player.guest, timestamp(player.joined_at))
