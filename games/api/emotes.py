"""Sending an emote, by either door. It only reads, so it holds up no deadline and its failure is no outage."""

from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from games.api import inputs, reference
from games.api.base import PlayRoute
from games.api.context import RequestContext
from games.api.problems import type_of
from games.live.publishing import publish_emote
from games.rules.commands import Agree
from games.rules.emotes import require_emoting_phase
from games.rules.legal import seat_for
from players import rates
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.problems import NOT_FOUND
from vatra_service.api.validating import validated


def send(context: RequestContext, body: Any) -> None:
    table = context.table()
    seat = seat_for(table.state, context.player_id, Agree)  # any seat that has not left
    emote = validated(inputs.NewEmote, body)["emote"]
    require_emoting_phase(table.state)
    rates.EMOTES.take(f"{table.id} {context.player_id}")
    publish_emote(table, seat, emote)


class Emotes(PlayRoute):
    writing = Work.READ
    subject = ""

    @schema.documented(
        "send_emote",
        "Show the table an emote",
        tag="Play",
        answer=None,
        status=204,
        body=inputs.NewEmote,
        parameters=[reference.GAME_ID],
        refusals=[NOT_FOUND, *map(type_of, reference.ANY_MOVE)],
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """A seat may send one every 2 s, in any phase but `reacting`. Streams and sockets, yours too, get it in an
        update without events. A stream that is slow gets only each seat's latest emote.

        An emote is not stored, takes no `seq` and is not listed in `you.actions`. The server ignores an
        `Idempotency-Key` here, so do not repeat an emote that got no answer.
        """
        send(self.context, request.data)
        return self.no_content()
