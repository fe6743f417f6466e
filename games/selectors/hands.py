"""Ended hands, the one place where every card is open."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Prefetch, QuerySet
from msgspec import field

from games import models
from games.rules.cards import Card, Cards
from games.rules.state import LossReason, Reaction, Result, VoidReason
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
    """`deal` holds each seat's cards. A refused offer is a pass of its own.

    A void hand has a `void_reason`, and its `result` is null.
    """

    number: int
    dealer: int
    deal: list[Cards]
    passes: list[OpenPass]
    result: Result | None
    void_reason: VoidReason | None


def ended_hands(game_id: str) -> QuerySet[models.Hand]:
    return (
        models.Hand.objects.filter(game__pk=game_id, ended_at__isnull=False)
        .select_related("result")
        .prefetch_related(Prefetch("result__reactions", models.Reaction.objects.order_by("seat")))
    )


def open_hands(hands: Sequence[models.Hand]) -> list[OpenHand]:
    passes = defaultdict(list)  # read as plain values, as a page may have tens of thousands
    rows = models.Pass.objects.filter(hand__in=hands).order_by("hand", "seq")
    for number, giver, receiver, card, refused, auto, at in rows.values_list(
        "hand__number", "giver", "receiver", "card", "refused", "auto", "at"
    ):
        passes[number].append(OpenPass(giver, receiver, card, refused, auto, timestamp(at)))
    return [
        OpenHand(hand.number, hand.dealer, hand.deal, passes[hand.number], result_of(hand), _void_reason(hand))
        for hand in hands
    ]


def result_of(hand: models.Hand) -> Result | None:
    if row := getattr(hand, "result", None):
        times = (
            Reaction(each.seat, each.ms, each.elapsed_ms, each.server_delay_ms, each.implausible)
            for each in row.reactions.all()
        )
        return Result(hand.number, row.winner, row.loser, LossReason(row.reason), tuple(times))
    return None


def _void_reason(hand: models.Hand) -> VoidReason | None:
    return VoidReason(hand.void_reason) if hand.void_reason else None
