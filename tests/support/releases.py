"""The files of earlier releases, from the git history."""

import subprocess

from tests.support.stack import PROJECT

COMMITS = {"1.0.0": "9526d8a", "1.1.0": "34bef34"}


def released(version, folder, *paths):
    """Unpacks the release into the folder: these paths of it, or else all."""
    archive = folder / "release.tar"
    subprocess.run(["git", "archive", "--output", archive, COMMITS[version], *paths], cwd=PROJECT, check=True)
    subprocess.run(["tar", "--extract", "--file", archive, "--directory", folder], check=True)
    return folder
