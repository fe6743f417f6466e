"""One whole game on the newest Python and PostgreSQL that can be installed: conda-forge's, or else the system's."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.api import Api, over_http
from tests.support.operating import play_against_bots, run
from tests.support.stack import PROJECT, wait_until

pytestmark = pytest.mark.needs("postgres", "redis-server")


def install_the_newest(prefix):
    """A new Python can be out for weeks before the libraries have been built for it."""
    older_than = "4"
    while older_than != "{}.{}".format(*sys.version_info):
        shutil.rmtree(prefix, ignore_errors=True)
        run(
            "micromamba",
            "create",
            "-q",
            "-y",
            "-p",
            prefix,
            "-c",
            "conda-forge",
            f"python<{older_than}.0a0",
            "pip",
            "postgresql",
        )
        install = [
            prefix / "bin/python",
            "-m",
            "pip",
            "install",
            "-q",
            "--only-binary=:all:",
            "-r",
            PROJECT / "requirements.txt",
        ]
        if subprocess.run(install).returncode == 0:
            return
        older_than = re.search(r"\d+\.\d+", run(prefix / "bin/python", "--version"))[0]
    pytest.fail("The requirements could be installed on no Python.")


def test_a_whole_game(stack, capsys):
    if shutil.which("micromamba"):
        install_the_newest(prefix := stack.folder / "newest")
        stack.python, stack.program = prefix / "bin/python", lambda name: prefix / "bin" / name
    stack.postgres()
    stack.redis()
    url = stack.web(workers=2)
    stack.celery("worker")
    stack.celery("beat")
    wait_until(lambda: stack.manage("check_timers").returncode == 0, "Celery to run the timers", seconds=90)

    assert play_against_bots(Api(over_http(url)))["phase"] == "finished"

    assert '"level": "error"' not in stack.log("web") + stack.log("worker")
    with capsys.disabled():
        print(
            "\nPlayed on",
            run(stack.python, "--version").strip(),
            "and PostgreSQL",
            *stack.sql("SHOW server_version")[0],
        )
