"""The evidence of one game. It is read from ended hands and a drawn punishment, so no card in it is secret."""

from collections import Counter
from typing import NamedTuple

import msgspec
from django.db.models import Prefetch
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.admin.display import name_of
from games.models import Agreement, Game, Hand, Pass, Punishment, Reaction, Seat
from games.models.formats import UNREADABLE
from games.rules.cards import FULL_DECK, Suit, suit_of
from games.rules.punishment import commitment_to
from games.rules.state import LossReason, Result, VoidReason
from games.rules.visibility import punishment_view
from games.selectors import snapshots
from games.selectors.hands import ended_hands, results_of
from games.selectors.labels import labels


class PublicState(NamedTuple):
    """The few public parts of the state that no other row holds."""

    revision: int
    options: dict[str, object]
    commitment: str | None
    labels: dict[int, str]
    loser_by_chance: bool


class HandRecord(NamedTuple):
    hand: Hand
    dealer: str
    deal: list[tuple[str, list[str]]]
    passes: list[tuple[str, str, Pass]]
    verdict: str
    reactions: list[tuple[str, Reaction]]


class Draw(NamedTuple):
    punishment: Punishment
    winner: str
    loser: str
    recomputed: str
    turned: list[str]
    penalties: list[tuple[Suit, str, int]]
    mismatches: list[str]


class Evidence(NamedTuple):
    announced: PublicState | None
    seats: list[tuple[str, str, Seat]]
    agreements: list[Agreement]
    hands: list[HandRecord]
    draw: Draw | None


def evidence(game: Game) -> Evidence:
    announced = _announced(game)
    # The number tells two erased players apart.
    names = {seat.number: f"{name_of(seat)} ({seat.number})" for seat in game.seats.all()}
    punishment = Punishment.objects.filter(game=game).select_related("terms", "winner", "loser").first()
    in_order = (
        Prefetch("passes", Pass.objects.order_by("seq")),
        Prefetch("result__reactions", Reaction.objects.order_by("seat")),
    )
    hands = list(ended_hands(str(game.pk)).order_by("number").prefetch_related(*in_order))
    results = results_of(hands)
    return Evidence(
        announced,
        seats=[
            (name_of(seat), announced.labels.get(seat.number, "") if announced else "", seat)
            for seat in game.seats.all()
        ],
        agreements=list(game.agreements.select_related("player", "terms").order_by("revision", "agreed_at", "id")),
        hands=[_record(hand, results.get(hand.pk), names) for hand in hands],
        draw=_checked(punishment, announced, names) if punishment else None,
    )


def _announced(game: Game) -> PublicState | None:
    try:
        table = snapshots.load(str(game.pk))
    except UNREADABLE:
        return None
    state = table.state
    drawn = punishment_view(state)
    commitment, by_chance = (drawn.commitment, drawn.by_chance) if drawn else (None, False)
    return PublicState(state.revision, msgspec.structs.asdict(state.options), commitment, labels(table), by_chance)


def _record(hand: Hand, result: Result | None, names: dict[int, str]) -> HandRecord:
    verdict, reactions = _("Void: nobody lost."), []
    if hand.void_reason == VoidReason.OUTAGE:
        verdict = _("Void: the server's trouble left doubt about who was slowest, so nobody lost.")
    if result:
        verdict = _verdict(result) % {"winner": names[result.winner], "loser": names[result.loser]}
        reactions = [(names[reaction.seat], reaction) for reaction in hand.result.reactions.all()]
    deal = [(names[seat], cards) for seat, cards in enumerate(hand.deal)]
    passes = [(names[each.giver], names[each.receiver], each) for each in hand.passes.all()]
    return HandRecord(hand, names[hand.dealer], deal, passes, verdict, reactions)


def _verdict(result: Result) -> str:
    if result.reason is LossReason.MISSED and result.by_chance:
        return _("%(winner)s called Fire. Several missed the slam, and chance picked %(loser)s to lose.")
    if result.reason is LossReason.MISSED:
        return _("%(winner)s called Fire. %(loser)s missed the slam and lost.")
    if result.by_chance:
        return _("%(winner)s called Fire. Several were equally slow, and chance picked %(loser)s to lose.")
    return _("%(winner)s called Fire. %(loser)s slammed last and lost.")


def _checked(punishment: Punishment, announced: PublicState | None, names: dict[int, str]) -> Draw:
    """Checks the punishment's draw by working it out again, without trusting the stored deck."""
    deck = list(map(str, punishment.deck)) if isinstance(punishment.deck, list) else []
    recomputed = commitment_to(punishment.salt, tuple(deck))
    turned = deck[: deck.index(punishment.named) + 1] if punishment.named in deck else []
    drawn = Counter(suit_of(card) for card in turned[:-1] if card in FULL_DECK)
    texts = punishment.terms.penalties_in(get_language())
    penalties = [(suit, texts[suit], getattr(punishment, suit)) for suit in Suit]
    checks = {
        _("The salt and deck do not give the commitment."): recomputed == punishment.commitment,
        _("The commitment is not the one that the table was shown."): (
            announced is None or announced.commitment == punishment.commitment
        ),
        _("The deck is not the 52 cards."): sorted(deck) == sorted(FULL_DECK),
        _("The penalties are not those of the cards turned."): all(
            drawn[suit] == count for suit, _text, count in penalties
        ),
    }
    mismatches = [mismatch for mismatch, holds in checks.items() if not holds]
    winner, loser = names[punishment.winner.number], names[punishment.loser.number]
    return Draw(punishment, winner, loser, recomputed, turned, penalties, mismatches)
