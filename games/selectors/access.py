from secrets import compare_digest

from django.utils.translation import gettext_lazy as _

from games.rules.options import Visibility
from games.rules.state import Phase
from games.rules.values import Value
from games.selectors.tables import Table
from vatra_service.api.problems import NOT_FOUND, Problem
from vatra_service.common.languages import ENGLISH


class Viewer(Value, frozen=True):
    player_id: str | None
    base_url: str
    code: str | None = None
    language: str = ENGLISH
    sees_cards: bool = True  # their own. A `read` token does not, and is no sign that they are there

    @property
    def present_id(self) -> str | None:
        return self.player_id if self.sees_cards else None


def knows_code(table: Table, viewer: Viewer) -> bool:
    inside = table.state.involves(viewer.player_id)
    return inside or (viewer.code is not None and compare_digest(viewer.code, table.code))


def is_playing(table: Table, player_id: str | None) -> bool:
    """Or has played. That is all that a guest may see where only members may come in."""
    return table.state.phase is not Phase.LOBBY and table.state.seat_of(player_id) is not None


def may_see(table: Table, viewer: Viewer) -> bool:
    return table.state.setup.visibility is Visibility.PUBLIC or knows_code(table, viewer)


def require_sight(table: Table | None, viewer: Viewer) -> Table:
    if table is None or not may_see(table, viewer):
        raise no_such_game()
    return table


def no_such_game() -> Problem:
    return NOT_FOUND(
        _("There is no such game, or it is private. With its code, join through POST /games/join or watch with ?code=.")
    )
