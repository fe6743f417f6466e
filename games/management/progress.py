from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from django.core.management import BaseCommand
from tqdm import tqdm


@contextmanager
def games_bar(command: BaseCommand, games: int, verbosity: int, unit: str = "games") -> Iterator["tqdm[NoReturn]"]:
    stderr = command.stderr
    usual = stderr.ending, stderr.style_func
    stderr.ending, stderr.style_func = "", None  # the bar redraws one plain line
    try:
        with tqdm(total=games, unit=f" {unit}", file=stderr, disable=not verbosity) as bar:
            yield bar
    finally:
        stderr.ending, stderr.style_func = usual  # for an error that ends the command
