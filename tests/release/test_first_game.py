"""What the README tells a newcomer to type."""

import json
import re
import subprocess
import sys

import pytest

from tests.support.stack import PROJECT, Stack, wait_until


@pytest.fixture(scope="module")
def server():
    with Stack() as stack:
        yield stack.web()


def shell(script):
    done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], capture_output=True, text=True, timeout=30)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.needs("curl", "jq", "sha256sum")
@pytest.mark.ci
def test_the_readmes_curl_lines_play_a_game_to_a_settled_punishment(server):
    blocks = re.findall(r"```sh\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)
    sitting_down, moves = (block for block in blocks if "$GAME" in block)
    # Only the address and the bots' pace differ from what is printed.
    sitting_down = sitting_down.replace("http://127.0.0.1:8000", server)
    sitting_down = sitting_down.replace('{"options": {', '{"options": {"bot_delay_ms": 0, ')
    session = shell(f"{{\n{sitting_down}\n}} >/dev/null; declare -p API TOKEN GAME; declare -f api look")
    lines = {re.match(r"api \$GAME/(?:punishment/)?(\w+)", line)[1]: line for line in moves.splitlines()}

    def play_on():
        game = json.loads(shell(f"{session}\napi $GAME"))
        for action in [action for action in reversed(lines) if action in game["you"]["actions"]][:1]:
            shell(f"{session}\n{lines[action]}")
        return game["phase"] == "finished" and game["punishment"]["status"] == "served" and game

    game = wait_until(play_on, "the game to be settled", seconds=90)

    assert game["results"][-1]["reason"] == "last"
    check = re.search(r"^api .*sha256sum$", (PROJECT / "docs/clients.md").read_text(), re.MULTILINE)[0]
    assert shell(f"{session}\n{check}").split()[0] == game["punishment"]["commitment"]


@pytest.mark.parametrize("variant", [[], ["--traveling-card"]])
def test_the_example_client_narrates_a_whole_game(server, variant):
    command = [sys.executable, PROJECT / "examples/play.py", server, "--bot-delay-ms", "0", *variant]

    story = subprocess.run(command, capture_output=True, text=True, check=True, timeout=90).stdout

    assert re.match(r"Hand 1\. .+ deals, and you hold \w+ \w+", story)
    assert "FIRE!" in story
    assert story.endswith("The punishment is served.\n")


def test_the_playing_program_measures_itself_against_each_level(server):
    command = [sys.executable, PROJECT / "examples/contest.py", server, "--games", "2"]

    report = subprocess.run(command, capture_output=True, text=True, check=True, timeout=180).stdout

    assert re.findall(r"^(\w+) +[012] of 2: ", report, re.MULTILINE) == ["easy", "normal", "hard"]


@pytest.mark.needs("npm")
def test_the_typescript_client_compiles_strictly_and_plays_over_the_socket(server):
    command = ["npm", "run", "--silent", "example", "--", server]

    story = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=180)

    assert story.returncode == 0, story.stdout + story.stderr
    assert re.search(r"^FIRE! .+ shows .+\n.+ loses\.\n$|^Nobody loses", story.stdout, re.MULTILINE)
