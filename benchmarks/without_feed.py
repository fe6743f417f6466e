"""The settings of a server that writes no feed, to compare with."""

from vatra_service import settings
from vatra_service.settings import *  # noqa: F403

GAME_FOLLOW_UPS = tuple(  # type: ignore[assignment]
    path for path in settings.GAME_FOLLOW_UPS if not path.startswith("notifications.")
)
