from typing import Annotated, Any

import msgspec
from django.http.response import HttpResponseBase
from rest_framework.request import Request

from games.stats import game_export
from players.api.authentication import caller
from players.api.permissions import SignedIn
from players.models import Scope
from players.scoped_tokens import require_feed_permission
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import Period
from vatra_service.api.problems import NOT_ALLOWED
from vatra_service.api.schema import documented, schema_of
from vatra_service.api.views import ApiView

# Described as text, or a generated client would try to read the whole answer as one game.
_CONTENT = {"contentMediaType": game_export.MEDIA_TYPE, "contentSchema": schema_of(list[game_export.ExportedGame])}
Lines: Any = Annotated[str, msgspec.Meta(extra_json_schema=_CONTENT)]


class Games(ApiView):
    permission_classes = (SignedIn,)
    reading_scopes = (Scope.FEED,)
    reading = Work.SLOW

    @documented(
        "export_games",
        "Export every finished game",
        tag="Histories",
        answer=Lines,
        media_type=game_export.MEDIA_TYPE,
        parameters=[Period],
        refusals=[NOT_ALLOWED],
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Streams one `ExportedGame` a line, in the order of finishing. `since` and `until` go by `finished_at`.

        It has private games too, so it needs the feed's permission. Games with real cards and aborted games are not
        in it. A download that breaks off is empty, or its last line is not valid JSON.
        """
        require_feed_permission(caller(request))
        period = self.query(Period)
        return game_export.as_download(game_export.finished(period.get("since"), period.get("until")))
