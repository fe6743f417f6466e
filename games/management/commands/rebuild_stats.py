from typing import Any

from django.core.management import BaseCommand

from games.management.progress import games_bar
from games.models import Finish
from games.stats.rebuilding import rebuild


class Command(BaseCommand):
    help = "Works out every statistic and rating again from the stored games. The server may keep running."

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        with games_bar(self, Finish.objects.count(), verbosity) as bar:
            rebuild(bar.update)
        if verbosity:
            self.stdout.write(f"Rebuilt the statistics of {bar.n} games.")
