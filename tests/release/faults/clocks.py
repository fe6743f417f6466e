"""A service whose clock can be stepped: `python -m tests.release.faults.clocks FILE MODULE [ARGUMENT ...]`."""

import runpy
import sys
import time
from pathlib import Path

from tests.release.faults.service import Service
from tests.support.stack import is_ready
from vatra_service.common import clock


class SteppingService(Service):
    """The web process and the worker add the milliseconds in one file to the time."""

    def __init__(self, stack, parts):
        self._offset = stack.folder / "clock"
        self._offset.write_text("0")
        super().__init__(stack, parts)

    def set_clock_back(self, seconds):
        draft = self._offset.with_suffix(".new")
        draft.write_text(str(-1000 * seconds))
        draft.replace(self._offset)  # so that nobody reads it half written

    def start(self, part):
        launcher = [sys.executable, "-m", __name__, self._offset]
        if part == "web":
            self.stack.start(part, [*launcher, "manage", "serve", "--port", self.port], self.is_ready)
        elif part == "worker":
            self.stack.start(part, [*launcher, "celery", "-A", "vatra_service", part])
        else:
            super().start(part)


def start_a_sandbox_later(stack, ms):
    """Starts a stopped sandbox with its clock ahead, so that it finds it was down for that much longer."""
    offset = stack.folder / "clock"
    offset.write_text(str(ms))
    command = [sys.executable, "-m", __name__, offset, "manage", "serve", "--port", stack.port("web"), "--sandbox"]
    stack.start("web", command, lambda: is_ready(stack.url()))


if __name__ == "__main__":
    offset, sys.argv = Path(sys.argv[1]), sys.argv[2:]
    with clock.using(lambda: time.time_ns() // 1_000_000 + int(offset.read_text())):
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
