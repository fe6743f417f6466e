"""The examples of each earlier release, unchanged, against today's server."""

import json
import re
import sys

import pytest

from tests.support.api import Api, over_http
from tests.support.operating import run
from tests.support.releases import COMMITS, released
from tests.support.sandbox import expire, script, wait_for
from tests.support.stack import PROJECT, Stack
from tests.support.tables import Party

A_BOT_HAS_A_SET = "AS AH QS QH / AD AC QD QC / KS KH KD KC"
ANA_HAS_A_SET = "AS AH AD AC / KS KH QS QH / KD KC QD QC"

pytestmark = pytest.mark.needs("git")
with_curl = pytest.mark.needs("curl", "jq")


@pytest.fixture(scope="module")
def server():
    with Stack() as stack:
        yield stack.web(sandbox=True)


@pytest.fixture(params=COMMITS)
def readme(request, tmp_path):
    return (released(request.param, tmp_path, "README.md") / "README.md").read_text()


def shell(lines):
    return run("bash", "-e", "-o", "pipefail", "-c", lines)


class Newcomer:
    """Types the curl lines of a README. Only the address and the bots' pace differ from what is printed."""

    def __init__(self, server, readme, hands):
        blocks = re.findall(r"```sh\n(.*?)```", readme, re.DOTALL)
        sitting_down, moves = (block for block in blocks if "$GAME" in block)
        sitting_down = sitting_down.replace("http://127.0.0.1:8000", server)
        sitting_down = sitting_down.replace('{"options": {', '{"options": {"bot_delay_ms": 0, ')
        gathering, starting = sitting_down.strip().rsplit("\n", 1)
        self._session = shell(f"{{\n{gathering}\n}} >/dev/null; declare -p API TOKEN GAME; declare -f api look")
        self._lines = {re.match(r"api \$GAME/(?:punishment/)?(\w+)", line)[1]: line for line in moves.splitlines()}
        token, game = self.type("echo $TOKEN $GAME").split()
        self.party = Party([Api(over_http(server), token)], game.removeprefix("games/"))
        script(self.party, hands, deck="2S 7H QH", dealer=2)
        assert json.loads(self.type(starting))["phase"] == "passing"

    def type(self, line):
        return shell(f"{self._session}\n{line}")

    def await_action(self, action):
        wait_for(self.party, lambda view: action in view["you"]["actions"])

    def do(self, action):
        """Returns what the line prints."""
        self.await_action(action)
        printed = json.loads(self.type(self._lines[action]))
        assert isinstance(printed, dict), printed  # `look` prints only the detail of a refusal
        return printed


@with_curl
def test_the_readmes_lines_pass_and_slam(server, readme):
    ana = Newcomer(server, readme, A_BOT_HAS_A_SET)

    ana.do("pass")
    ana.do("slam")

    (result,) = wait_for(ana.party, lambda view: view["results"])["results"]
    assert result["reason"] == "last"


@with_curl
def test_the_readmes_lines_name_a_card_and_settle(server, readme):
    ana = Newcomer(server, readme, A_BOT_HAS_A_SET)
    ana.do("pass")
    ana.await_action("slam")
    expire(ana.party)

    ana.do("name")
    settled = ana.do("settle")

    assert (settled["loser"], settled["status"]) == (0, "served")
    assert settled["drawn"] == {"spades": 1, "hearts": 1, "diamonds": 0, "clubs": 0}


@with_curl
def test_the_readmes_lines_call_fire_and_reveal(server, readme):
    ana = Newcomer(server, readme, ANA_HAS_A_SET)

    ana.do("fire")
    revealed = ana.do("reveal")

    assert (revealed["phase"], revealed["status"]) == ("finished", "served")


@pytest.mark.parametrize("version", COMMITS)
def test_the_example_client_plays_a_game(server, tmp_path, version):
    examples = released(version, tmp_path, "examples") / "examples"

    story = run(sys.executable, examples / "play.py", server, "--bot-delay-ms", "0")

    assert story.endswith("The punishment is served.\n")


def test_the_playing_program_meets_each_level_of_bot(server, tmp_path):
    examples = released("1.1.0", tmp_path, "examples") / "examples"

    report = run(sys.executable, examples / "contest.py", server, "--games", "2")

    assert re.findall(r"^(\w+) +[012] of 2: ", report, re.MULTILINE) == ["easy", "normal", "hard"]


@pytest.mark.needs("npm")
def test_the_typescript_client_plays_over_the_socket(server, tmp_path):
    released("1.1.0", tmp_path, "examples", "package.json", "vatra_service/web/api.d.ts")
    (tmp_path / "node_modules").symlink_to(PROJECT / "node_modules")
    run("npx", "--no", "--", "tsc", "--project", "examples/socket", "--outDir", "built", cwd=tmp_path)

    story = run("node", "built/client.js", server, cwd=tmp_path)

    assert re.search(r"^FIRE! .+ shows .+\n.+ loses\.\n$|^Nobody loses", story, re.MULTILINE)
