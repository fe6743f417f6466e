"""What circles keep about a player, for their export."""

from collections.abc import Iterable, Sequence
from typing import Any

from circles.models import Member, Place
from games.models import Outcome
from games.stats.exports import CircleRecord, RealCardsRecord
from players.models import Player
from vatra_service.api.paging import in_batches
from vatra_service.api.shapes import timestamp


def lists_of(player: Player, **signal: Any) -> dict[str, Iterable[Sequence[object]]]:
    members = Member.objects.current().filter(player=player).select_related("circle").order_by("joined_at", "pk")
    places = Place.objects.filter(player=player, score__game=None).select_related("score")
    return {
        "circles": [
            [
                CircleRecord(str(each.circle_id), each.circle.name, each.leader, timestamp(each.joined_at))
                for each in members
            ]
        ],
        "games_with_real_cards": ([*map(_with_real_cards, batch)] for batch in in_batches(places, ("id",))),
    }


def _with_real_cards(place: Place) -> RealCardsRecord:
    return RealCardsRecord(str(place.score.circle_id), timestamp(place.score.played_at), Outcome(place.outcome))
