from uuid import UUID

from players.models import Player, Scope
from vatra_service.api.shapes import Shape, Timestamp, timestamp


class PlayerView(Shape, frozen=True):
    """A `member` belongs to the club. A `private` account is unknown to strangers: its routes answer them with 404."""

    id: UUID
    username: str | None
    display_name: str
    guest: bool
    automated: bool
    joined_at: Timestamp
    member: bool
    private: bool


class Session(Shape, frozen=True):
    """The token is shown this once. It lasts until it is revoked, another token changes the password, or it has gone
    unused for a year.

    `may_set_password`: the token came from a code that staff made, and can set a password once without the old one.
    `has_password` is false for a guest, and for a club member who has only their printed card.
    """

    player: PlayerView
    token: str
    may_set_password: bool
    has_password: bool


class SignInCode(Shape, frozen=True):
    """`url` signs a browser in, and `qr` is a picture of it, as a `data:` address."""

    code: str
    url: str
    qr: str
    expires_at: Timestamp


class TokenView(Shape, frozen=True):
    """One from signing in has no `name` and no `scope`. `last_used_at` can be a day behind."""

    id: UUID
    name: str | None
    scope: Scope | None
    created_at: Timestamp
    last_used_at: Timestamp
    current: bool


class IssuedToken(Shape, frozen=True):
    """`token` is shown this once."""

    id: UUID
    name: str
    scope: Scope
    created_at: Timestamp
    token: str


def player_view(player: Player) -> PlayerView:
    return PlayerView(
        id=player.id,
        username=player.username,
        display_name=player.display_name,
        guest=player.guest,
        automated=player.automated,
        joined_at=timestamp(player.joined_at),
        member=player.member,
        private=player.private,
    )
