from secrets import compare_digest
from typing import Self

from django.db.models import Exists, OuterRef, Q
from django.dispatch import Signal
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.models import Seat
from games.rules.options import Visibility
from games.rules.state import Phase
from games.rules.values import Value
from games.selectors.snapshots import GameSnapshot
from players.privacy import Clearance, Reader
from players.tokens import Bearer
from vatra_service.api.problems import NOT_FOUND, Problem
from vatra_service.common.languages import ENGLISH

# With a circle's `table` and a `player_id`. The circles app returns whether it lets that player watch.
asking_the_circle = Signal()


class Viewer(Value, frozen=True):
    player_id: str | None
    base_url: str
    code: str | None = None
    language: str = ENGLISH
    sees_cards: bool = True  # their own cards. False for a `read` token, whose use also does not show presence
    clearance: Clearance = Clearance.PUBLIC
    circle: str | None = None  # which lets them watch the game that they asked for

    def signed_in_as(self, bearer: Bearer) -> Self:
        player_id = str(bearer.player.pk)
        return replace(self, player_id=player_id, sees_cards=bearer.sees_cards, clearance=bearer.clearance)

    @property
    def present_id(self) -> str | None:
        return self.player_id if self.sees_cards else None


def knows_code(table: GameSnapshot, viewer: Viewer) -> bool:
    inside = table.state.involves(viewer.player_id)
    return inside or (viewer.code is not None and compare_digest(viewer.code, table.code))


def is_playing(table: GameSnapshot, player_id: str | None) -> bool:
    """Whether the player has a seat in a game that has started. On a members-only server, a guest sees only those."""
    return table.state.phase is not Phase.LOBBY and table.state.seat_of(player_id) is not None


def may_see(table: GameSnapshot, viewer: Viewer) -> bool:
    """A public game counts as private for a viewer who may not know of one of its players, or of a member who left."""
    if knows_code(table, viewer) or (table.circle is not None and table.circle == viewer.circle):
        return True
    return (
        table.state.setup.visibility is Visibility.PUBLIC
        and viewer.clearance is not Clearance.NONE
        and all(viewer.clearance.covers(name.private, name.member) for name in table.names.values())
        and (not table.left_by_member or viewer.clearance.covers(private=True, member=True))
    )


def with_their_circle(table: GameSnapshot | None, viewer: Viewer) -> Viewer:
    """Asks the game's circle about a viewer who could not see the game otherwise."""
    if table is None or table.circle is None or viewer.player_id is None or may_see(table, viewer):
        return viewer
    return replace(viewer, circle=table.circle) if circle_lets_watch(table, viewer.player_id) else viewer


def circle_lets_watch(table: GameSnapshot, player_id: str) -> bool:
    return any(answer for _receiver, answer in asking_the_circle.send(None, table=table, player_id=player_id))


def shows_someone_hidden(reader: Reader, game: str = "") -> Q:
    """The same rule for a query: matches the games that name an account which the reader may not know of.

    `game` is the field that leads to the game, if the rows are not games themselves.
    """
    path = game and f"{game}__"
    seated = Exists(Seat.objects.filter(reader.hidden("player__"), game=OuterRef(game or "pk")))
    hidden = Q(seated) | reader.hidden(f"{path}organiser__")
    return hidden if reader.clearance.covers(private=True, member=True) else hidden | Q((f"{path}left_by_member", True))


def require_sight(table: GameSnapshot | None, viewer: Viewer) -> GameSnapshot:
    if table is None or not may_see(table, viewer):
        raise no_such_game()
    return table


def no_such_game() -> Problem:
    return NOT_FOUND(
        _("There is no such game, or it is private. With its code, join through POST /games/join or watch with ?code=.")
    )
