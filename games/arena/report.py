"""The lines that the arena prints."""

from collections.abc import Iterator, Sequence

from games.arena.entrants import BuiltInBot, Entrant
from games.arena.figures import Figures, wilson_interval
from games.arena.hands import ArenaHand
from games.rules import events as e


def summary(entrants: Sequence[Entrant], figures: Figures) -> Iterator[str]:
    if fires := figures.fires.total():
        yield from _shares(entrants, figures)
        yield ""
        low, high = wilson_interval(figures.first_players_fires, fires)
        share = f"{figures.first_players_fires / fires:.1%} of the Fires ({low:.1%} to {high:.1%})"
        yield f"Equal entrants would each have {1 / len(entrants):.1%}."
        yield f"Whoever passed first called {share}."
    else:
        yield "Nobody called Fire."
    yield f"Void hands: {figures.void_hands:,}. Median length of a hand: {figures.median_length:g} passes."


def _shares(entrants: Sequence[Entrant], figures: Figures) -> Iterator[str]:
    # A function slams at once, so who loses says something only among the levels.
    with_losses = all(isinstance(entrant, BuiltInBot) for entrant in entrants)
    total, width = figures.fires.total(), max(len("Entrant"), *(len(entrant.name) for entrant in entrants))
    yield f"    {'Entrant':{width}}    Fires   Share      95% interval" + ("    Lost" if with_losses else "")
    for index, entrant in enumerate(entrants):
        fires = figures.fires[index]
        low, high = wilson_interval(fires, total)
        interval = f"{low:.1%} to {high:.1%}"
        lost = f"  {figures.losses[index] / total:6.1%}" if with_losses else ""
        yield f"{index + 1:2}  {entrant.name:{width}}  {fires:7,}  {fires / total:6.1%}  {interval:>16}{lost}"


def story(hand: ArenaHand) -> Iterator[str]:
    """The hand so far, with every card shown."""
    for logged in hand.table.log:
        match event := logged.event:
            case e.Dealt():
                for seat, cards in enumerate(event.cards):
                    who = f"entrant {hand.seating[seat] + 1} ({hand.entrant_at(seat).name})"
                    yield f"Seat {seat}, {who}, is dealt {' '.join(cards)}."
            case e.Offered():
                yield f"Seat {event.giver} offers {event.card} to seat {event.receiver}."
            case e.Refused():
                yield f"Seat {event.receiver} refuses it."
            case e.Passed():
                yield f"Seat {event.giver} passes {event.card} to seat {event.receiver}."
            case e.FireCalled():
                yield f"Seat {event.seat} calls Fire with {' '.join(event.cards)}."
            case e.HandVoided():
                yield "The hand is void."
