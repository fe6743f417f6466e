import os
import re
import subprocess
import sys
from io import StringIO
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command

from games.management.commands.arena import Command
from tests.support.stack import PROJECT

BOT = """
import random

def choose(game):
    you = game["you"]
    if "fire" in you["actions"]:
        return "fire", {}
    if "pass" in you["actions"]:
        return "pass", {"card": random.choice(you["passable"])}
    if "accept" in you["actions"]:
        return "accept", {}
"""
TWO_BOTS = "--seat hard --seat hard"


class Terminal(StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An author's folder, with mybot.py in it."""
    (tmp_path / "mybot.py").write_text(BOT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


def arena(arguments, **streams):
    streams.setdefault("stdout", StringIO())
    call_command("arena", *arguments.split(), **streams)
    return streams["stdout"].getvalue()


def error_of(arguments, **streams):
    with pytest.raises(CommandError) as error:
        arena(arguments, **streams)
    return str(error.value)


def test_two_processes_print_the_same_figures_and_make_no_file(folder):
    # The order of a set of strings differs from one process to the next, unless the arena fixes it.
    (folder / "mybot.py").write_text(BOT.replace('you["passable"]', 'list(set(you["passable"]))'))
    command = [sys.executable, PROJECT / "manage.py", *f"arena --seat mybot:choose {TWO_BOTS} --seed 1".split()]
    env = {"PATH": os.environ["PATH"], "VATRA_DATA_DIR": str(folder / "data"), "VATRA_ENV_FILE": ""}

    first, second = (subprocess.run([*command, "--hands=90"], env=env, capture_output=True, text=True) for _ in "12")

    assert (first.returncode, first.stderr) == (0, "")
    assert re.search(r"^ 1  mybot:choose +\d+ +[\d.]+% +[\d.]+% to [\d.]+%$", first.stdout, re.MULTILINE)
    assert first.stdout == second.stdout
    assert [path.name for path in folder.iterdir()] == ["mybot.py"]


def test_a_run_without_a_seed_prints_the_one_that_repeats_it():
    command = f"--seat mybot:choose {TWO_BOTS} --hands 30 --traveling-card"
    first = arena(command)
    seed = int(re.search(r"^30 hands with the traveling card, with --seed (\d+)", first)[1])

    assert arena(f"{command} --seed {seed}") == first


def test_another_seed_plays_other_hands():
    assert arena(f"--seat hard {TWO_BOTS} --replay 1 --seed 1") != arena(f"--seat hard {TWO_BOTS} --replay 1 --seed 2")


def test_only_a_terminal_gets_the_progress_bar():
    terminal, file = Terminal(), StringIO()
    for stderr in (terminal, file):
        arena(f"--seat hard {TWO_BOTS} --hands 3", stderr=stderr)

    assert "3/3" in terminal.getvalue()
    assert file.getvalue() == ""


@pytest.mark.parametrize("seat", ["mybot", "mybot.py:choose", "./bots/other.py:choose", "bots.relative:choose"])
def test_a_function_is_found_by_module_or_by_path(folder, seat):
    (folder / "bots").mkdir()
    (folder / "bots/other.py").write_text(BOT)
    (folder / "bots/relative.py").write_text("from .other import choose")

    def figures(seat):
        return arena(f"--seat {seat} {TWO_BOTS} --hands 9 --seed 1").split(":choose")[1].split()

    assert figures(seat) == figures("mybot:choose")


def test_a_bot_may_have_the_name_of_one_of_vatras_modules(folder):
    (folder / "players.py").write_text(BOT)
    assert "players:choose" in arena(f"--seat players:choose {TWO_BOTS} --hands 3")


def test_two_seats_of_one_module_share_no_memory(folder):
    remembering = """
seen = set()

def remember(game):
    seen.add(game["you"]["seat"])
    assert len(seen) == 1
    return choose(game)
"""
    (folder / "mybot.py").write_text(BOT + remembering)
    assert "Void hands: 0" in arena("--seat mybot:remember --seat mybot:remember --seat hard --hands 1 --seed 1")


def test_two_bots_each_get_the_helper_that_lies_beside_them(folder):
    for version in ("old", "new"):
        (folder / version).mkdir()
        (folder / version / "helper.py").write_text(f"VERSION = {version!r}")
        (folder / version / "bot.py").write_text(f"import helper\nassert helper.VERSION == {version!r}\n{BOT}")

    assert "new/bot.py:choose" in arena("--seat old/bot.py --seat new/bot.py --seat hard --hands 1")


def test_the_manuals_bot_plays_both_variants(folder):
    (bot,) = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/bots.md").read_text(), re.DOTALL)
    (folder / "mybot.py").write_text(bot)

    for variant in ("", "--traveling-card"):
        assert re.search(r"mybot:choose +[1-9]", arena(f"--seat mybot:choose {TWO_BOTS} --hands 30 --seed 1 {variant}"))


def test_a_level_may_be_typed_in_any_case():
    rest = "--hands 9 --seed 1"
    assert arena(f"--seat HARD --seat Easy --seat hard {rest}") == arena(f"--seat hard --seat easy --seat hard {rest}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "3 to 13 seats, not 0"),
        (TWO_BOTS, "3 to 13 seats, not 2"),
        ("--seat hard " * 14, "3 to 13 seats, not 14"),
        (f"--seat hard {TWO_BOTS} --hands 0", "--hands must be 1 or more"),
        (f"--seat hard {TWO_BOTS} --replay 3", "needs the --seed"),
        (f"--seat hard {TWO_BOTS} --replay 0 --seed 1", "from 1"),
        (f"--seat hrad {TWO_BOTS}", "'hrad' is not a level (easy, normal, hard), nor a module or a file in "),
        (f"--seat :choose {TWO_BOTS}", "'' is not a level"),
        (f"--seat no/such.py:choose {TWO_BOTS}", "'no/such.py' is not a level"),
        (f"--seat no.such:choose {TWO_BOTS}", "No module named 'no'"),
        (f"--seat mybot:chose {TWO_BOTS}", "mybot has no function 'chose'"),
        (f"--seat mybot:random {TWO_BOTS}", "mybot has no function 'random'"),
    ],
)
def test_a_bad_argument_gets_its_cause(arguments, cause):
    assert cause in error_of(arguments)


@pytest.mark.parametrize(("source", "cause"), [("import nmupy", "No module named 'nmupy'"), ("def (", "SyntaxError")])
def test_a_module_that_cannot_be_imported_gets_its_own_error(folder, source, cause):
    (folder / "mybot.py").write_text(source)
    error = error_of(f"--seat mybot:choose {TWO_BOTS}")

    assert cause in error
    assert 'mybot.py", line 1' in error


@pytest.mark.parametrize("mistake", ["1 / 0", "raise SystemExit", "return 7"])
def test_a_fault_names_its_hand_and_the_replay_shows_that_hand_up_to_the_same_fault(folder, mistake):
    faulty = f"""
def faulty(game):
    if game["hand"]["passes"] and random.random() < 0.01:
        {mistake}
    return choose(game)
"""
    (folder / "mybot.py").write_text(BOT + faulty)
    command, told, story = f"--seat mybot:faulty {TWO_BOTS}", StringIO(), StringIO()

    fault, flags = error_of(f"{command} --seed 1", stdout=told).split("\nTo play that hand alone, add: ")

    assert int(re.match(r"In hand (\d+), entrant 1 \(mybot:faulty\)", fault)[1]) > 1
    assert mistake.split()[-1] in fault
    assert "entrants.py" not in fault
    assert error_of(f"{command} {flags}", stdout=story) == fault
    assert told.getvalue() == story.getvalue()
    assert re.match(r"(Seat \d, entrant \d \(.+\), is dealt( \w+){4}\.\n){3}Seat \d passes", story.getvalue())


def test_an_interrupted_run_names_its_hand_and_exits_with_an_error(folder, capsys):
    (folder / "mybot.py").write_text("def choose(game): raise KeyboardInterrupt")

    with pytest.raises(SystemExit, match="1"), patch("django.core.management.base.connections"):
        Command().run_from_argv(f"vatra arena --seat mybot:choose {TWO_BOTS} --seed 5".split())

    assert capsys.readouterr().err.endswith(
        "Interrupted in hand 1.\nTo play that hand alone, add: --seed 5 --replay 1\n"
    )
