"""Two ways to leave the embedded server without room to write."""

import errno
import resource
import subprocess
import time
from contextlib import contextmanager, suppress

from tests.release.faults.record import Outage
from tests.support.stack import wait_until


@contextmanager
def small_disk(stack):
    """Puts the data folder on a tmpfs, and yields whether that was allowed."""
    folder = stack.folder / "data"
    folder.mkdir()
    mount = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder], capture_output=True)
    try:
        yield mount.returncode == 0
    finally:
        if mount.returncode == 0:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled_up(service):
    """Only for a data folder on a `small_disk`."""
    ballast = service.sqlite_file.with_name("ballast")
    assert ballast.parent.is_mount()
    try:
        ballast.write_bytes(bytes(17 << 20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
    yield
    ballast.unlink()


@contextmanager
def files_cannot_grow(service):
    server = service.stack.processes["web"].pid
    usual = resource.prlimit(server, resource.RLIMIT_FSIZE)
    size = service.sqlite_file.with_suffix(".sqlite3-wal").stat().st_size
    resource.prlimit(server, resource.RLIMIT_FSIZE, (size, usual[1]))
    yield
    resource.prlimit(server, resource.RLIMIT_FSIZE, usual)


def run_out_of_room(service, no_room, record):
    outage = Outage("fill", "disk", began=time.time())
    with no_room(service):
        with suppress(TimeoutError):
            wait_until(lambda: record.unavailable, seconds=5)
        time.sleep(1)  # so that every table meets the full disk
        outage.ended = time.time()
    service.await_recovery(outage, record)
