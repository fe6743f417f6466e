"""Following a game as it happens, and looking back at its hands."""

from functools import partial

from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import inputs, reference
from games.api.base import GameRoute, PlayRoute
from games.live import following, own_games, subscriptions
from games.selectors.hands import OpenHand, ended_hands, open_hands
from games.selectors.updates import ShownEvent, Update
from players.api.permissions import SignedIn
from players.api.throttles import charge
from vatra_service.api import schema
from vatra_service.api.handoff import ITS_CALLER, Work
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.problems import invalid

PASSES_TO_A_CALL = 200

schema.name_union("Event", ShownEvent)
documented = partial(reference.documented, tag="Following")
_LAST_EVENT_ID = OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER, description="Overrides `after`.")


class Events(PlayRoute):
    @documented("poll_events", "Follow by long poll", answer=Update, parameters=[inputs.PollQuery])
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """The events after `after`, which is 0 by default: oldest first, and 500 at most. If there are none, the server
        waits up to `wait` seconds for one. Ask again with the last event's `seq`. A long poll never has emotes.
        """
        table, self.context = self.context.table_to_read()
        query = self.query(inputs.PollQuery)
        wait_seconds = min(query["wait"], inputs.MAX_WAIT_SECONDS)
        return following.long_poll(table, self.context.follower(), query.get("after", 0), wait_seconds)


class Stream(PlayRoute):
    @documented(
        "stream_events",
        "Follow by Server-Sent Events",
        answer=Update,
        media_type="text/event-stream",
        parameters=[inputs.StreamQuery, _LAST_EVENT_ID],
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Each `data:` line is one update, and the first comes at once. The stream starts from now, unless you ask for
        earlier events with `after`. `EventSource` cannot send a token, so use `fetch` in a browser.

        The server sends a comment every 15 s. When the stream ends, or is silent for 20 s, reconnect with the last
        `id:` as `Last-Event-ID`, and you miss no event.

        The server ends the stream when it stops, when you may no longer see the game, and when your token is revoked.
        The stream stays open after the game, for `punishment_settled` and `rematch_created`.
        """
        table, self.context = self.context.table_to_read()
        after = self.query(inputs.StreamQuery).get("after")
        if last_event_id := request.headers.get("Last-Event-ID"):
            resumption = inputs.StreamQuery(data={"after": last_event_id})
            if not resumption.is_valid():
                raise invalid("Last-Event-ID", _("Send the `id` of the last update that you got."))
            after = resumption.validated_data["after"]
        follower = self.context.follower()
        return following.stream(subscriptions.to_a_game(table, follower, after), follower)


class OwnStream(GameRoute):
    permission_classes = (SignedIn,)
    subject = ITS_CALLER

    @documented("stream_own_games", "Follow all your games", answer=Update, media_type="text/event-stream")
    def get(self, request: Request) -> HttpResponse:
        """Server-Sent Events with the updates of every game that you sit in or organise. It counts as one stream.

        It opens with one update, without events, for each unfinished game. A new game comes in by itself, with the
        events since your arrival. A game stays for ten minutes after its end. If you lose your seat in a lobby, one
        last update shows that.

        It has no `id:` lines. After a break, open it again, and ask a game's `/events` for whatever you must not miss.
        """
        follower = self.context.follower()
        subscription = own_games.subscribe(follower)
        charge(request, len(subscription.first))
        return following.stream(subscription, follower, resumable=False)


class Hands(PlayRoute):
    reading = Work.SLOW

    @documented("list_hands", "List the ended hands", answer=page_of(OpenHand), parameters=[PageQuery])
    def get(self, request: Request, game_id: str) -> Response:
        """Oldest first, with every card open."""
        table, self.context = self.context.table_to_watch()
        found = page(self, ended_hands(table.id), ("number",), open_hands)
        charge(request, sum(len(hand.passes) for hand in found["results"]) // PASSES_TO_A_CALL)
        return Response(found)
