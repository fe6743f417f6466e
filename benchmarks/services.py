"""The system under measurement, and what it uses."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.stack import PROJECT, Stack, wait_until

VATRA = ("web", "worker", "beat", "redis", "postgres")
_READINGS = 10


@contextmanager
def production(workers: int = 2, project: Path = PROJECT, **settings: str) -> Iterator[Stack]:
    """As Compose runs it, on PostgreSQL's default, durable settings."""
    with Stack(project, **{"VATRA_THROTTLE": "off"} | settings) as stack:
        stack.postgres()
        stack.redis()
        stack.web(workers=workers)
        stack.celery("worker")
        stack.celery("beat")
        wait_until(lambda: stack.manage("check_timers").returncode == 0, "Celery to run the timers")
        yield stack


def cpu_ms(stack: Stack, names: Sequence[str]) -> float:
    return 1000 * _total(stack, names, lambda process: sum(process.cpu_times()[:4]))


def memory_mb(stack: Stack, name: str = "web") -> float:
    return _total(stack, [name], lambda process: process.memory_info().rss) / 2**20


def own_memory_mb(stack: Stack, name: str) -> float:
    """With shared pages divided among their processes, so that the parts add up."""
    return _total(stack, [name], lambda process: process.memory_full_info().pss) / 2**20


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def spread(ms: Sequence[float]) -> str:
    return f"p50 {percentile(ms, 0.5):.0f} ms, p99 {percentile(ms, 0.99):.0f} ms, most {max(ms):.0f} ms"


def _total(stack: Stack, names: Sequence[str], measure: Callable[[psutil.Process], float]) -> float:
    """Of these programs and their children. A child that ends meanwhile leaves its CPU to its parent: read again."""
    for _ in range(_READINGS):
        parents = [psutil.Process(stack.processes[name].pid) for name in names]
        with suppress(psutil.NoSuchProcess):
            return sum(measure(each) for parent in parents for each in (parent, *parent.children(recursive=True)))
    raise RuntimeError(f"Processes of {names} keep ending.")
