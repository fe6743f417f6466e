from typing import NoReturn

from django.core.management import BaseCommand
from tqdm import tqdm


def games_bar(command: BaseCommand, games: int, verbosity: int) -> "tqdm[NoReturn]":
    command.stderr.ending, command.stderr.style_func = "", None  # the bar redraws one plain line
    return tqdm(total=games, unit=" games", file=command.stderr, disable=not verbosity)
