"""What the README tells a newcomer to type."""

import json
import re
import subprocess
import sys

import pytest

from tests.support.api import Api, over_http
from tests.support.operating import run
from tests.support.sandbox import expire, script, wait_for
from tests.support.stack import PROJECT, Stack
from tests.support.tables import Party

A_BOT_HAS_A_SET = "AS AH QS QH / AD AC QD QC / KS KH KD KC"
ANA_HAS_A_SET = "AS AH AD AC / KS KH QS QH / KD KC QD QC"

with_curl = pytest.mark.needs("curl", "jq", "sha256sum")


@pytest.fixture(scope="module")
def server():
    with Stack() as stack:
        yield stack.web(sandbox=True)


def shell(lines):
    done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", lines], capture_output=True, text=True, timeout=30)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Newcomer:
    """Types the README's lines. Only the address and the bots' pace differ from what is printed."""

    def __init__(self, server, hands):
        blocks = re.findall(r"```sh\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)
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


@pytest.mark.ci
@with_curl
def test_the_readmes_lines_pass_and_slam(server):
    ana = Newcomer(server, A_BOT_HAS_A_SET)

    ana.do("pass")
    ana.do("slam")

    (result,) = wait_for(ana.party, lambda view: view["results"])["results"]
    assert result["reason"] == "last"


@pytest.mark.ci
@with_curl
def test_the_readmes_lines_name_a_card_settle_and_check_the_deck(server):
    ana = Newcomer(server, A_BOT_HAS_A_SET)
    ana.do("pass")
    ana.await_action("slam")
    expire(ana.party)

    ana.do("name")
    settled = ana.do("settle")

    assert (settled["loser"], settled["status"]) == (0, "served")
    assert settled["drawn"] == {"spades": 1, "hearts": 1, "diamonds": 0, "clubs": 0}
    check = re.search(r"^api .*sha256sum$", (PROJECT / "docs/clients.md").read_text(), re.MULTILINE)[0]
    assert ana.type(check).split()[0] == ana.party.view()["punishment"]["commitment"]


@pytest.mark.ci
@with_curl
def test_the_readmes_lines_call_fire_and_reveal(server):
    ana = Newcomer(server, ANA_HAS_A_SET)

    ana.do("fire")
    revealed = ana.do("reveal")

    assert (revealed["phase"], revealed["status"]) == ("finished", "served")


@pytest.mark.parametrize("variant", [[], ["--traveling-card"]])
def test_the_example_client_narrates_a_whole_game(server, variant):
    command = [sys.executable, PROJECT / "examples/play.py", server, "--bot-delay-ms", "0", *variant]

    story = subprocess.run(command, capture_output=True, text=True, check=True, timeout=90).stdout

    assert re.match(r"Hand 1\. .+ deals, and you hold \w+ \w+", story)
    assert "FIRE!" in story
    assert story.endswith("The punishment is served.\n")


def test_one_function_plays_in_the_arena_and_over_the_api(server, tmp_path):
    (tmp_path / "mybot.py").write_text(
        "import sys\n"
        f"sys.path.append({str(PROJECT)!r})\n"
        "from examples import play\n"
        "def choose(game):\n"
        "    print('Asked while', game['phase'])\n"
        "    return play.choose(game)\n"
    )
    in_the_arena = ["manage.py", "arena", "--seat", "hard", "--seat", "hard", "--hands", "3"]
    over_the_api = ["examples/play.py", server, "--bot-delay-ms", "0"]

    for program, *arguments in (in_the_arena, over_the_api):
        output = run(sys.executable, PROJECT / program, *arguments, "--seat", "mybot:choose", cwd=tmp_path)
        assert "passing" in (phases := set(re.findall(r"Asked while (\w+)", output)))
        assert phases <= {"passing", "reacting"}
    assert output.endswith("The punishment is served.\n")


@pytest.mark.needs("npm")
def test_the_typescript_client_compiles_strictly_and_plays_over_the_socket(server):
    command = ["npm", "run", "--silent", "example", "--", server]

    story = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=180)

    assert story.returncode == 0, story.stdout + story.stderr
    assert re.search(r"^FIRE! .+ shows .+\n.+ loses\.\n$|^Nobody loses", story.stdout, re.MULTILINE)
