"""Ended hands, the one place where every card is open."""

from django.db.models import Prefetch, QuerySet
from msgspec import field

from games import models
from games.rules.cards import Card, Cards
from games.rules.state import LossReason, Reaction, Result
from games.rules.values import Timestamp, Value
from vatra_service.api.shapes import timestamp


class OpenPass(Value, frozen=True):
    giver: int = field(name="from")
    receiver: int = field(name="to")
    card: Card
    refused: bool
    auto: bool
    at: Timestamp


class OpenHand(Value, frozen=True):
    """`deal` holds each seat's cards. A refused offer is a pass of its own. `result` is null for a void hand."""

    number: int
    dealer: int
    deal: list[Cards]
    passes: list[OpenPass]
    result: Result | None


def ended_hands(game_id: str) -> QuerySet[models.Hand]:
    return (
        models.Hand.objects.filter(game__pk=game_id, ended_at__isnull=False)
        .select_related("result")
        .prefetch_related(
            Prefetch("passes", models.Pass.objects.order_by("seq")),
            Prefetch("result__reactions", models.Reaction.objects.order_by("seat")),
        )
    )


def open_hand(hand: models.Hand) -> OpenHand:
    passes = [
        OpenPass(row.giver, row.receiver, row.card, row.refused, row.auto, timestamp(row.at))
        for row in hand.passes.all()
    ]
    result = None
    if row := getattr(hand, "result", None):
        reactions = tuple(Reaction(each.seat, each.ms, each.elapsed_ms) for each in row.reactions.all())
        result = Result(hand.number, row.winner, row.loser, LossReason(row.reason), reactions)
    return OpenHand(hand.number, hand.dealer, hand.deal, passes, result)
