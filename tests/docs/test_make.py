import os
import shutil
import subprocess
import sys

import pytest

from tests.support.stack import PROJECT, settings_in


@pytest.mark.needs("make")
def test_an_old_python_gets_one_clear_line(tmp_path):
    for name in ("Makefile", "requirements.txt"):
        shutil.copy(PROJECT / name, tmp_path)
    old_python = tmp_path / "old-python"
    old_python.write_text('#!/bin/sh\nexec python3 -c "import sys; sys.version_info = (3, 9); $2"\n')
    old_python.chmod(0o755)

    done = subprocess.run(["make", "-s", "run", f"PYTHON={old_python}"], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    assert "needs Python 3.11 or later" in line
    assert not (tmp_path / ".venv").exists()


@pytest.mark.needs("make")
def test_make_restore_gives_the_command_the_file_as_it_was_named_or_asks_for_one(tmp_path):
    def make_restore(*options):
        return subprocess.run(["make", "-s", "restore", *options], cwd=tmp_path, capture_output=True, text=True)

    for name in ("Makefile", "requirements.txt"):
        shutil.copy(PROJECT / name, tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/pip").touch()
    (python := tmp_path / ".venv/bin/python").write_text('#!/bin/sh\nprintf "%s|" "$@"; echo\n')
    python.chmod(0o755)

    *installing, restoring = make_restore("FILE=Ana's club (1).sqlite3", "ARGS=--noinput").stdout.splitlines()

    assert installing[-1].endswith("install|-r|requirements.txt|")
    assert restoring == "manage.py|restore|--noinput|--|Ana's club (1).sqlite3|"
    assert make_restore().stderr.startswith("Name the backup")


@pytest.mark.parametrize("module", ["benchmarks", "tests.release.faults.soak"])
def test_what_make_runs_outside_pytest_starts_without_djangos_settings(module):
    bare = {name: value for name, value in os.environ.items() if name not in settings_in(os.environ)}

    done = subprocess.run(
        [sys.executable, "-m", module, "--help"], cwd=PROJECT, env=bare, capture_output=True, text=True, timeout=60
    )

    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("usage:")
