"""Files that only their owner may read, whatever their folder and the umask allow."""

import os
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path


def make_folder(path: Path) -> None:
    """One that exists keeps its mode, as it may hold other things."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def create(path: Path) -> None:
    # Never opens a file that exists: closing it would drop this process's SQLite locks on it.
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    restrict(path)


def restrict(path: Path) -> None:
    # Another user's file, or one on a disk without modes, is its owner's to look after.
    with suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & 0o700)


def of_database(file: Path) -> list[Path]:
    return [Path(f"{file}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]


def restrict_database(file: Path) -> None:
    """SQLite gives the files that it makes later the mode of the first."""
    for each in of_database(file):
        restrict(each)


def secret_key(path: Path) -> str:
    if not path.exists():
        make_folder(path.parent)
        # Linking publishes a whole key or none, also when two processes start together.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    restrict(path)
    return path.read_text().strip()
