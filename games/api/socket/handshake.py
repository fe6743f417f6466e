from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request

from games.api.context import RequestContext
from games.api.socket import messages
from games.api.socket.session import OUT_OF_ORDER, SocketSession
from games.selectors.access import Viewer
from vatra_service.api import schema
from vatra_service.api.problems import NOT_ALLOWED, UPGRADE_REQUIRED
from vatra_service.api.views import ApiView, base_url
from vatra_service.common import clock
from vatra_service.common.rates import client_address
from vatra_service.server.sockets import IS_A_HANDSHAKE, Upgraded

schema.name_union("SocketRequest", messages.Request, are_inputs=True)
schema.name_union("SocketMessage", messages.FromTheServer)
schema.note_problems(OUT_OF_ORDER)


class Handshake(ApiView):
    permission_classes = ()  # the token that counts comes with `hello`, as a browser can send no header here

    @schema.documented(
        "open_socket",
        "Play and follow over a WebSocket",
        tag="Following",
        answer=None,
        status=101,
        refusals=[NOT_ALLOWED, UPGRADE_REQUIRED],
    )
    def get(self, request: Request) -> HttpResponse:
        """Each text frame holds one JSON object: a `SocketRequest` from you, or a `SocketMessage` from the server. The
        socket offers following and the moves of play, with the rules and limits of their routes.

        Give each request an `id`, a string or a number of your choosing. It gets one reply with that `id`, and with the
        problem that its route would give. A refusal leaves the socket open. Replies can overtake each other and
        updates.

        A socket counts as one stream, which covers its first `follow`. Each further `follow` counts as another. The
        server pings every 20 s, and drops a client that does not answer or has stopped reading. A page on another
        origin gets `not_allowed`, unless the origin is in `VATRA_CORS_ORIGINS`.

        | Close code | Cause | What to do |
        |---|---|---|
        | 4401 | The token has ended, or a login is now required | Sign in |
        | 4408 | No `hello` succeeded in time | Connect again |
        | 4429, 1009, 1007 | Too many frames, one far too large, or one that is not UTF-8 | Mend the client |
        | Any other | A restart (1012) or a broken connection | Connect, follow with `after`, repeat unanswered moves |
        """
        if not request.META.get(IS_A_HANDSHAKE):
            raise UPGRADE_REQUIRED(_("This is a WebSocket. Open it with a WebSocket client."))
        if not _may_call(request):
            raise NOT_ALLOWED(_("Pages from that origin may not call this server. Add it to VATRA_CORS_ORIGINS."))
        viewer = Viewer(None, base_url(request), language=get_language())
        stranger = RequestContext(None, viewer, client_address(request), clock.now_ms())
        return Upgraded(lambda connection: SocketSession(stranger, connection).run())


def _may_call(request: Request) -> bool:
    """A browser applies no CORS to a socket, and any page could read a server on the reader's own network."""
    origin = request.headers.get("Origin", "")
    is_a_page = origin == "null" or origin.startswith(("http:", "https:"))
    own_hosts = (request.get_host(), urlsplit(settings.PUBLIC_URL).netloc)
    return (
        not is_a_page
        or origin.partition("://")[2] in filter(None, own_hosts)
        or bool({origin, "*"} & {*settings.CORS_ORIGINS})
    )
