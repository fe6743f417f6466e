import logging
import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db.models import Count

from games.management.demo_club import Club
from games.management.progress import games_bar
from games.models import Game
from players.models import Player
from tournaments.management.demo_night import Night, open_a_season

_OPEN_TABLES = 2


class Command(BaseCommand):
    help = "Fills an empty database with a made-up club: a month of its games, a season and a tournament."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--players", type=int, default=24, help="default: %(default)s")
        parser.add_argument("--games", type=int, default=200, help="default: %(default)s")
        parser.add_argument("--seed", type=int, help="play the same games every time")

    def handle(self, *args: Any, players: int, games: int, seed: int | None, verbosity: int, **options: Any) -> None:
        if players < 1 or games < 0:
            raise CommandError("--players must be 1 or more, and --games 0 or more.")
        if Game.objects.exists() or Player.objects.filter(is_staff=False).exists():
            raise CommandError(
                "This database has players or games. Set VATRA_DATA_DIR to an empty folder for the demo."
            )
        club, password = Club(seed), secrets.token_urlsafe(9)
        club.enrol(players, password)
        open_a_season()
        night = Night(club, most_games=games // 2)
        logging.disable(logging.INFO)  # each deadline of a whole month would break up the bar
        try:
            with games_bar(self, games, verbosity) as bar:
                club.play_a_month(games - night.games, bar.update)
                night.play(bar.update)
        finally:
            logging.disable(logging.NOTSET)
        for _ in range(_OPEN_TABLES):
            club.open_table(public=True)
        someone = Player.objects.filter(is_staff=False, guest=False).alias(games=Count("seats")).latest("games")
        self.stdout.write(f"{players} players played {games} games. Sign in as {someone} with the password {password}")
