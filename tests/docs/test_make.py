import shutil
import subprocess

import pytest

from tests.support.stack import PROJECT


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
