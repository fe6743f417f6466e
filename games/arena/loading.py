"""Finds the entrant that a `--seat` names."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from games.arena.entrants import BuiltInBot, Entrant, FunctionBot, authors_traceback
from games.rules.options import BotLevel


class CannotLoad(Exception):
    pass


def load(text: str, number: int) -> Entrant:
    """`text` is a level, `module:function` or `file.py:function`. The function is `choose` if none is named."""
    text = text.strip()
    if text.lower() in tuple(BotLevel):
        return BuiltInBot(BotLevel(text.lower()))
    source, _, name = text.partition(":")
    name = name or "choose"
    with _own_modules():
        function = getattr(_run(_find(source, f"entrant_{number}")), name, None)
    if not callable(function):
        raise CannotLoad(f"{source} has no function {name!r}.")
    return FunctionBot(f"{source}:{name}", function)


@contextmanager
def _own_modules() -> Iterator[None]:
    """Forgets what a bot imported from its own folders, or the next bot would get that code, and its memory."""
    known, paths = set(sys.modules), len(sys.path)
    yield
    folders = [Path(each) for each in sys.path[: len(sys.path) - paths]]
    for name in sys.modules.keys() - known:
        top = name.partition(".")[0]
        if any((folder / top).is_dir() or (folder / f"{top}.py").is_file() for folder in folders):
            del sys.modules[name]


def _find(source: str, name: str) -> ModuleSpec:
    """Each seat gets its own copy of the module, so that two seats do not share what a bot remembers."""
    sys.path.insert(0, str(Path.cwd()))
    file = Path(f"{source.removesuffix('.py')}.py").expanduser().absolute()
    if file.is_file():
        sys.path.insert(0, str(file.parent))  # for the modules beside it
    elif (found := _importable(source)) and found.origin:
        file, package = Path(found.origin), source.rpartition(".")[0]
        name = f"{package}.{name}" if package else name  # for its relative imports
    if file.is_file() and (spec := spec_from_file_location(name, file)):
        return spec
    raise CannotLoad(f"{source!r} is not a level ({', '.join(BotLevel)}), nor a module or a file in {Path.cwd()}.")


def _importable(source: str) -> ModuleSpec | None:
    if source.endswith(".py") or not all(part.isidentifier() for part in source.split(".")):
        return None
    try:
        return find_spec(source)
    except (Exception, SystemExit) as error:  # finding a module imports its package
        raise CannotLoad(f"cannot import {source} ({type(error).__name__}: {error}).") from error


def _run(spec: ModuleSpec) -> ModuleType:
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        # Not by the spec's loader, whose cached bytecode misses an edit of the same length within a second.
        exec(compile(Path(str(spec.origin)).read_bytes(), str(spec.origin), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise CannotLoad(f"importing it raised an exception:\n{authors_traceback(error)}") from error
    return module
