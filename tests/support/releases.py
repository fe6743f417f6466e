"""The files of earlier releases, from the git history."""

from tests.support.operating import run
from tests.support.stack import PROJECT

COMMITS = {"1.0.0": "9526d8a", "1.1.0": "34bef34"}


def released(version, folder, *paths):
    """Unpacks the release into the folder: these paths of it, or else all."""
    archive = folder / "release.tar"
    run("git", "archive", "--output", archive, COMMITS[version], *paths, cwd=PROJECT)
    run("tar", "--extract", "--file", archive, "--directory", folder)
    return folder
