"""Records this version's database, with a game in every phase: python -m tests.release.databases.record"""

import json
import os
import sqlite3
from pathlib import Path

import django

from tests.support.stack import Stack

FOLDER = Path(__file__).parent
USERNAMES = ("otter", "magpie", "lynx")
UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30}


def answers(person, game_ids):
    """What a later version must still say. It may add fields, and events at the end."""
    paths = [f"/games/{game_id}/{part}" for game_id in game_ids for part in ("events", "hands")]
    paths += [f"/players/otter/{part}" for part in ("stats", "games", "punishments", "opponents")] + ["/leaderboard"]
    told = {path: person.get(path).ok for path in paths}
    return {path: {"events": body["events"]} if "events" in body else body for path, body in told.items()}


def record(stack):
    from tests.support.api import Api, over_http
    from tests.support.tables import Party
    from vatra_service import __version__

    api = Api(over_http(stack.web()))
    people = [api.register(username) for username in USERNAMES]
    parties = {"lobby": Party.gather(people, bots=["hard"], bot_delay_ms=0, **UNHURRIED)}
    parties["aborted"] = Party.gather(people).start()
    for seat in range(3):
        parties["aborted"].do(seat, "leave").ok
    parties["passing"] = Party.gather(people, traveling_card=True, **UNHURRIED).start()
    parties["passing"].step()
    for phase in ("finished", "revealing", "naming", "reacting", "paused"):
        options = {"losses_to_end": 2, "pause_seconds": 2} if phase == "paused" else {}
        parties[phase] = Party.gather(people, **UNHURRIED | options).start()
        parties[phase].play_until(phase)
    games = {phase: party.id for phase, party in parties.items()}
    expected = {"games": games, "answers": answers(people[0], games.values())}
    stack.stop("web")

    database = sqlite3.connect(stack.folder / "data/vatra.sqlite3")
    assert dict(database.execute("SELECT phase, id FROM games_game")) == {
        p: id.replace("-", "") for p, id in games.items()
    }
    database.execute("DELETE FROM players_token")
    with (FOLDER / f"{__version__}.sql").open("x") as dump:  # a recorded version is never replaced
        dump.writelines(f"{statement}\n" for statement in database.iterdump())
    (FOLDER / f"{__version__}.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    with Stack() as services:
        os.environ.update(DJANGO_SETTINGS_MODULE="vatra_service.settings", VATRA_DATA_DIR=str(services.folder / "own"))
        django.setup()
        record(services)
