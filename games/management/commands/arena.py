import random
import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.arena import report
from games.arena.entrants import Entrant, Fault
from games.arena.figures import Figures
from games.arena.hands import ArenaHand
from games.arena.loading import CannotLoad, load
from games.management.progress import games_bar
from games.rules.options import MAX_PLAYERS, MIN_PLAYERS


class Command(BaseCommand):
    help = "Plays bots against each other, with no server or database, and prints each one's share of the Fires."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--seat",
            action="append",
            default=[],
            dest="seats",
            metavar="ENTRANT",
            help=f"easy, normal, hard, module:function or file.py:function. Give {MIN_PLAYERS} to {MAX_PLAYERS}",
        )
        parser.add_argument("--hands", type=int, default=1000, help="default: %(default)s")
        parser.add_argument("--seed", type=int, help="play the same hands every time")
        parser.add_argument("--traveling-card", action="store_true", help="play the variant with the traveling card")
        parser.add_argument("--replay", type=int, metavar="HAND", help="play only this hand, and print its moves")

    def handle(
        self,
        *args: Any,
        seats: list[str],
        hands: int,
        seed: int | None,
        traveling_card: bool,
        replay: int | None,
        verbosity: int,
        **options: Any,
    ) -> None:
        if not MIN_PLAYERS <= len(seats) <= MAX_PLAYERS:
            raise CommandError(
                f"A table has {MIN_PLAYERS} to {MAX_PLAYERS} seats, not {len(seats)}. "
                "Give --seat for each, as in --seat mybot:choose --seat hard --seat hard."
            )
        if hands < 1:
            raise CommandError("--hands must be 1 or more.")
        if replay is not None and (replay < 1 or seed is None):
            raise CommandError("--replay takes a hand's number, from 1, and needs the --seed of that run.")
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        random.seed(seed)  # for what a module draws while it is imported
        entrants = [self._load(text, number) for number, text in enumerate(seats, start=1)]
        if replay:
            self._replay(ArenaHand(entrants, replay, seed, traveling_card))
            return
        figures = self._play(entrants, hands, seed, traveling_card, verbosity)
        variant = "with the traveling card" if traveling_card else "of the basic game"
        heading = f"{hands:,} {'hand' if hands == 1 else 'hands'} {variant}, with --seed {seed}"
        self.stdout.write("\n".join([heading, "", *report.summary(entrants, figures)]))

    def _load(self, text: str, number: int) -> Entrant:
        try:
            return load(text, number)
        except CannotLoad as error:
            raise CommandError(f"--seat {text}: {error}") from error

    def _play(self, entrants: list[Entrant], hands: int, seed: int, traveling_card: bool, verbosity: int) -> Figures:
        figures = Figures()
        try:
            with games_bar(self, hands, verbosity if self.stderr.isatty() else 0, unit="hands") as bar:
                for number in range(1, hands + 1):
                    hand = ArenaHand(entrants, number, seed, traveling_card)
                    figures.add(hand.play())
                    bar.update()
        except (Fault, KeyboardInterrupt) as stop:  # Ctrl-C is how an author ends a function that never returns
            number = figures.hands + 1
            cause = f"Interrupted in hand {number}."
            if isinstance(stop, Fault):
                cause = str(stop)
                self._tell(hand)  # a replay starts without what the bot remembers, and so may go differently
            raise CommandError(f"{cause}\nTo play that hand alone, add: --seed {seed} --replay {number}") from stop
        return figures

    def _replay(self, hand: ArenaHand) -> None:
        try:
            hand.play()
        except Fault as fault:
            raise CommandError(fault) from fault
        finally:
            self._tell(hand)

    def _tell(self, hand: ArenaHand) -> None:
        self.stdout.write("\n".join(report.story(hand)))
        self.stdout.flush()  # so that the moves come before an error
