"""A command from its submission until its future is done, which may take several attempts."""

import time
from concurrent.futures import Future

from msgspec.structs import replace

from games.engine import batches
from games.engine.batches import Again
from games.engine.commands import CheckTimers, Command
from games.engine.errors import GameBusy
from games.rules.clocks import everyone_has_slammed
from games.selectors.snapshots import GameSnapshot

PATIENCE_SECONDS = 3.5
VERDICT_PATIENCE_SECONDS = 1
PAUSE_SECONDS = 0.03  # before another attempt
_ATTEMPTS_WITHOUT_A_PAUSE = 3  # a miss usually means only that the cached state was old


class Job:
    def __init__(self, command: Command, patience_seconds: float | None = None) -> None:
        self.command = command
        self.future: Future[GameSnapshot] = Future()
        self._give_up_at = time.monotonic() + (PATIENCE_SECONDS if patience_seconds is None else patience_seconds)
        self._attempts = 0
        self._stored: GameSnapshot | None = None  # after a last slam, while the job waits for the verdict

    def conclude(self, result: batches.Result) -> Again | None:
        """Takes one attempt's result, and says when to try again, if at all."""
        self._attempts += 1
        if result is Again.AT_ONCE:
            self.command = replace(self.command, bypass_cache=True)
            if self._attempts < _ATTEMPTS_WITHOUT_A_PAUSE:
                return Again.AT_ONCE
        if isinstance(result, Again) and time.monotonic() < self._give_up_at:
            return Again.SOON
        if not isinstance(result, GameSnapshot):
            self._fail(GameBusy() if isinstance(result, Again) else result)
        elif self.command.awaits_verdict and everyone_has_slammed(result.state):
            self.command, self._stored = Command(result.id, CheckTimers(waits_for_ruling=True)), result
            self._give_up_at, self._attempts = time.monotonic() + VERDICT_PATIENCE_SECONDS, 0
            return Again.SOON
        else:
            self.future.set_result(result)
        return None

    def _fail(self, error: Exception) -> None:
        if self._stored:  # the slam is stored, so it is answered, though without the verdict
            self.future.set_result(self._stored)
        else:
            self.future.set_exception(error)


def attempt(jobs: list[Job]) -> list[Job]:
    """Runs the jobs as one batch. Returns those that need another attempt after `PAUSE_SECONDS`."""
    later: list[Job] = []
    while jobs:
        try:
            results = batches.attempt([job.command for job in jobs])
        except Exception as error:
            results = [error] * len(jobs)
        concluded = [(job, job.conclude(result)) for job, result in zip(jobs, results, strict=True)]
        later += [job for job, again in concluded if again is Again.SOON]
        jobs = [job for job, again in concluded if again is Again.AT_ONCE]
    return later


def run_here(jobs: list[Job]) -> None:
    """On the calling thread and its connection, until every future is done."""
    while jobs := attempt(jobs):
        time.sleep(PAUSE_SECONDS)
