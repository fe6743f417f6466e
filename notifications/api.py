import asyncio
from contextlib import suppress
from functools import partial

import msgspec
from django.db import Error
from django.http import HttpResponse
from django.utils import translation
from rest_framework.request import Request

from games.api.base import GameRoute
from games.api.inputs import MAX_WAIT_SECONDS, Amount
from games.live import stream_slots
from games.models.formats import UnknownFormat
from notifications.feed import reading
from notifications.feed.shapes import AnyEntry, FeedPage
from players import problems, tokens
from players.api.authentication import caller, token_digest
from players.api.permissions import SignedIn
from players.models import Scope
from players.scoped_tokens import require_feed_permission
from vatra_service.api.handoff import LongPoll, Work
from vatra_service.api.inputs import Clamped, Query
from vatra_service.api.problems import NOT_ALLOWED
from vatra_service.api.schema import documented, name_union
from vatra_service.common.queues import Busy
from vatra_service.server import pools

_POLL_SECONDS = 0.5


name_union("FeedEntry", AnyEntry)


class FeedQuery(Query):
    after = Clamped(
        2**63 - 1,
        min_value=0,
        default=0,
        help_text="The `cursor` of the last answer, or 0 for the oldest entry. A cursor beyond the newest entry is "
        "treated as the newest, so 2147483647 starts from now.",
    )
    wait = Amount(min_value=0, default=0, help_text=f"Seconds to wait for an entry, {MAX_WAIT_SECONDS} at most.")


class Feed(GameRoute):
    permission_classes = (SignedIn,)
    reading_scopes = (Scope.FEED,)

    @documented(
        "read_feed",
        "Read the club's feed",
        tag="Following",
        answer=FeedPage,
        parameters=[FeedQuery],
        refusals=[NOT_ALLOWED],
    )
    def get(self, request: Request) -> HttpResponse:
        """The entries after `after`, oldest first and 100 at most. If there are none, the server waits up to `wait`
        seconds for one. A waiting request counts as one of your streams.

        The feed covers private games too, so the account needs the Feed permission, which a superuser gives. Without it
        you get `not_allowed`. A token with the scope `feed` can read this route and nothing else.

        Entries last 30 days. They show today's names and penalties, so a rename or an erasure reaches old entries. No
        entry has a hidden card, a game's code or its `reference`.
        """
        player = caller(request)
        require_feed_permission(player)
        query = self.query(FeedQuery)
        page = reading.page_after(query["after"])
        if page.results or not query["wait"]:
            return HttpResponse(msgspec.json.encode(page), "application/json")
        poll = partial(_poll, page.cursor, token_digest(request), translation.get_language())
        slot = stream_slots.acquire(str(player.pk), stream_slots.MOST_FOR_A_PLAYER)
        waiting = partial(_wait, poll, str(player.pk), min(query["wait"], MAX_WAIT_SECONDS))
        return LongPoll(msgspec.json.encode(page), waiting, on_end=partial(stream_slots.release, slot))


async def _wait(poll: "partial[bytes | None]", player_id: str, seconds: float) -> bytes | None:
    with suppress(TimeoutError, UnknownFormat):  # the client's next request gets the error for an unknown format
        async with asyncio.timeout(seconds):
            while True:
                await asyncio.sleep(_POLL_SECONDS)
                with suppress(Error, Busy):
                    if found := await pools.run(Work.POLLING, poll, caller=player_id):
                        return found
    return None


def _poll(cursor: int, digest: str, language: str) -> bytes | None:
    with translation.override(language):
        page = reading.page_after(cursor)
    if not page.results:
        return None
    # The token is checked after the read, so that no entry from after a revocation is sent.
    bearer = tokens.bearer_of(digest)
    if bearer.shut_out:
        raise problems.members_only()
    require_feed_permission(bearer.player)
    return msgspec.json.encode(page)
