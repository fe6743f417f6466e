"""Ended hands, the one place where every card is open."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from msgspec import field

from games import models
from games.rules.cards import Card, Cards
from games.rules.state import LossReason, Reaction, Result, VoidReason, is_implausible
from games.rules.values import Timestamp, Value
from vatra_service.api.shapes import timestamp
from vatra_service.common.pacing import paced
from vatra_service.db.compiled import Among, CompiledQuery

# Read as plain values, as a page may have tens of thousands of passes, and an export millions.
_passes = CompiledQuery(
    lambda: (
        models.Pass.objects.filter(Among("hand"))
        .order_by("hand", "seq")
        .values_list("hand_id", "giver", "receiver", "card", "refused", "auto", "at")
    )
)
_results = CompiledQuery(
    lambda: models.Result.objects.filter(Among("hand")).values_list("hand_id", "winner", "loser", "reason")
)
_reactions = CompiledQuery(
    lambda: (
        models.Reaction.objects.filter(Among("result"))
        .order_by("seat")
        .values_list("result_id", "seat", "ms", "elapsed_ms", "server_delay_ms", "reported_ms")
    )
)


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
    return models.Hand.objects.filter(game__pk=game_id, ended_at__isnull=False)


def open_hands(hands: Sequence[models.Hand]) -> list[OpenHand]:
    """In three queries. The hands may be of different games."""
    passes, results = defaultdict(list), results_of(hands)
    for hand_id, giver, receiver, card, refused, auto, at in paced(_passes.iterator(hand.pk for hand in hands)):
        passes[hand_id].append(OpenPass(giver, receiver, card, refused, auto, timestamp(at)))
    return [
        OpenHand(hand.number, hand.dealer, hand.deal, passes[hand.pk], results.get(hand.pk), _void_reason(hand))
        for hand in hands
    ]


def results_of(hands: Sequence[models.Hand]) -> dict[UUID, Result]:
    """By the hand's id. A void hand has none."""
    numbers, times = {hand.pk: hand.number for hand in hands}, defaultdict(list)
    for hand_id, seat, ms, elapsed_ms, server_delay_ms, reported_ms in paced(_reactions.iterator(numbers)):
        times[hand_id].append(Reaction(seat, ms, elapsed_ms, server_delay_ms, is_implausible(ms, reported_ms)))
    return {
        hand_id: Result(numbers[hand_id], winner, loser, LossReason(reason), tuple(times[hand_id]))
        for hand_id, winner, loser, reason in _results(numbers)
    }


def _void_reason(hand: models.Hand) -> VoidReason | None:
    return VoidReason(hand.void_reason) if hand.void_reason else None
