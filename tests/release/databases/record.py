"""Records this version's databases, with a game in every phase: python -m tests.release.databases.record"""

import json
import os
import sqlite3
import subprocess
from pathlib import Path

import django

from tests.support.stack import Stack, program

FOLDER = Path(__file__).parent
USERNAMES = ("otter", "magpie", "lynx")
UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30}


def answers(person, paths):
    """What a later version must still say. It may add fields, and events at the end."""
    told = {path: person.get(path).ok for path in paths}
    return {path: {"events": body["events"]} if "events" in body else body for path, body in told.items()}


def record(stack, on_postgresql):
    from tests.support.api import Api, over_http
    from tests.support.circles import Group, id_of
    from tests.support.members import cards_for
    from tests.support.tables import Party
    from tests.support.tournaments import Night
    from vatra_service import __version__

    if on_postgresql:
        stack.postgres()
    api = Api(over_http(stack.web()))
    people = [api.register(username) for username in USERNAMES]
    cards_for(["Wren"], stack)
    night = Night(people[0], people, rounds=2, options=UNHURRIED)
    night.play_a_round()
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
    group = Group(people[0], people[1:], from_game=games["finished"])
    group.score(group.add("Hare"), *map(id_of, people)).ok
    paths = [f"/games/{game_id}/{part}" for game_id in games.values() for part in ("events", "hands")]
    paths += [f"/players/otter/{part}" for part in ("stats", "games", "punishments", "opponents")] + ["/leaderboard"]
    paths += [f"{group.path}/{part}" for part in ("standings", "games", "scores")]
    expected = {"games": games, "answers": answers(people[0], paths), "tournament": night.id}
    assert [party.view()["phase"] for party in parties.values()] == list(parties), "Chance moved a game on. Try again."
    stack.stop("web")

    name = f"{__version__}-postgresql" if on_postgresql else __version__
    with (FOLDER / f"{name}.sql").open("x") as dump:  # a recorded version is never replaced
        dump.write(_dump_postgresql(stack) if on_postgresql else _dump_sqlite(stack))
    (FOLDER / f"{name}.json").write_text(json.dumps(expected) + "\n")


def _dump_sqlite(stack):
    database = sqlite3.connect(stack.folder / "data/vatra.sqlite3")
    database.execute("DELETE FROM players_token")
    return "".join(f"{statement}\n" for statement in database.iterdump())


def _dump_postgresql(stack):
    stack.sql("DELETE FROM players_token")
    command = [program("pg_dump"), "--no-owner", "--inserts", stack.env["DATABASE_URL"]]
    lines = subprocess.check_output(command, text=True).splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\")))


if __name__ == "__main__":
    for on_postgresql in (False, True):
        with Stack() as services:
            own = str(services.folder / "own")
            os.environ.update(DJANGO_SETTINGS_MODULE="vatra_service.settings", VATRA_DATA_DIR=own)
            django.setup()
            record(services, on_postgresql)
