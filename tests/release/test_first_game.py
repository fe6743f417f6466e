"""The examples that the README and the manual give a newcomer, as they are printed."""

import hashlib
import re
import subprocess
import sys

import pytest

from tests.support.api import Api, over_http
from tests.support.operating import run
from tests.support.sandbox import staged
from tests.support.stack import PROJECT, Stack

USUAL_ADDRESS = "http://127.0.0.1:8000"


@pytest.fixture(scope="module")
def server():
    with Stack() as stack:
        yield stack.web(sandbox=True)


def examples_in(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)


@pytest.mark.ci
@pytest.mark.needs("curl", "jq")
def test_the_readmes_curl_lines_open_a_table_with_a_content_type_that_fetch_needs_too(server):
    (lines,) = (block for block in examples_in("README.md", "sh") if "curl" in block)

    link = run("bash", "-e", "-o", "pipefail", "-c", lines.replace(USUAL_ADDRESS, server))

    assert re.fullmatch(rf"{server}/join/\w+\n", link)
    assert lines.count("curl") == lines.count('-H "Content-Type: application/json"')


@pytest.mark.ci
@pytest.mark.needs("node")
def test_the_first_client_plays_a_whole_game(server, tmp_path):
    (program,) = examples_in("docs/first-client.md", "js")
    hurried = program.replace('"/games", {}', '"/games", { options: { bot_delay_ms: 0 } }')
    (tmp_path / "client.mjs").write_text(hurried.replace(USUAL_ADDRESS, server))

    story = run("node", "--experimental-websocket", tmp_path / "client.mjs")

    assert re.search(r"^\d+ game_(finished|aborted)$", story, re.MULTILINE)
    assert re.search(r"^.+ loses\.$", story, re.MULTILINE)


def test_the_manuals_check_of_the_deck_passes_the_real_deck_and_no_other(server):
    (check,) = examples_in("docs/clients.md", "python")
    punishment = staged(Api(over_http(server)), "finished").view()["punishment"]

    assert eval(check, {"hashlib": hashlib, **punishment})
    assert not eval(check, {"hashlib": hashlib, **punishment, "deck": punishment["deck"][::-1]})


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
