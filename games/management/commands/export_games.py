import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.management.progress import games_bar
from games.stats import game_export
from vatra_service.api.inputs import Period
from vatra_service.api.problems import InvalidFields
from vatra_service.api.validating import validated


class Command(BaseCommand):
    help = "Prints every finished game as one line of JSON, as GET /exports/games does. People may be playing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        for name, field in Period().fields.items():
            parser.add_argument(f"--{name}", help=str(field.help_text))

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        try:
            period = validated(Period, {name: options[name] for name in Period().get_fields() if options[name]})
        except InvalidFields as problem:
            raise CommandError(" ".join(f"--{each.field}: {each.detail}" for each in problem.details.errors)) from None
        finishes = game_export.finished(period.get("since"), period.get("until"))
        try:
            # As bytes, so that the file is UTF-8 whatever the terminal's encoding is.
            with games_bar(
                self, finishes.count(), verbosity and sys.stderr.isatty() and not sys.stdout.isatty()
            ) as bar:
                sys.stdout.buffer.writelines(game_export.chunks(finishes, bar.update))
                sys.stdout.buffer.flush()
        except game_export.Unreadable as error:
            raise CommandError(f"The export is incomplete, as {error}.") from None
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush again at its exit
            if not isinstance(error, BrokenPipeError):  # which only says that a reader such as `head` has enough
                raise CommandError(f"The export is incomplete: {error.strerror}.") from None
