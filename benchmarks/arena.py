"""How long does a bot's author wait for 10,000 hands?"""

import resource
import subprocess
import sys
import time

from tests.support.stack import PROJECT

_FUNCTION = "examples/play.py:choose"
_TABLES = {"one function, three hard bots": [_FUNCTION, "hard", "hard", "hard"], "four functions": [_FUNCTION] * 4}


def run() -> None:
    for name, seats in _TABLES.items():
        command = [sys.executable, "manage.py", "arena", "--hands=10000", "--seed=1", *(f"--seat={s}" for s in seats)]
        began, cpu_before = time.perf_counter(), _cpu_seconds()
        subprocess.run(command, cwd=PROJECT, stdout=subprocess.DEVNULL, check=True)
        seconds, cpu = time.perf_counter() - began, _cpu_seconds() - cpu_before
        print(f"10,000 hands, {name}: {seconds:.1f} s, start included ({cpu:.1f} s of CPU)")


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
