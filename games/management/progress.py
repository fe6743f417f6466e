from typing import NoReturn

from django.core.management import BaseCommand
from tqdm import tqdm


def games_bar(command: BaseCommand, games: int, verbosity: int, unit: str = "games") -> "tqdm[NoReturn]":
    command.stderr.ending, command.stderr.style_func = "", None  # the bar redraws one plain line
    return tqdm(total=games, unit=f" {unit}", file=command.stderr, disable=not verbosity)
