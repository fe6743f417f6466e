"""Chooses the database before Django starts, and keeps the developer's own settings and data out of the tests."""

import gc
import os
import signal
import tempfile

import pytest

from tests.support import stack

# Started first, so that neither worker is left to finish one of them alone.
_LONGEST = (
    "tests/smoke/",
    "tests/stats/test_a_season.py",
    "tests/release/test_fuzzing.py",
    "tests/release/faults/test_each_fault_once.py",
)


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="run the tests that use a database, on PostgreSQL")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a run that is ended still ends its services
    gc.set_threshold(50_000)  # at Python's default, a tenth of a run goes on collecting garbage
    for name in stack.settings_in(os.environ):
        del os.environ[name]
    folder = tempfile.TemporaryDirectory(prefix="vatra-tests-")
    early_config.add_cleanup(folder.cleanup)
    os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", VATRA_DATA_DIR=folder.name)
    if early_config.known_args_namespace.postgresql and not stack.missing("postgres"):
        services = stack.Stack()
        early_config.add_cleanup(services.close)
        services.postgres(fsync="off")  # its data is thrown away
        os.environ.update({name: services.env[name] for name in ("DATABASE_URL", "SECRET_KEY")})


def pytest_configure(config):
    config.addinivalue_line("markers", "ci: a test in tests/release that `make test-servers`, and so CI, runs too")
    config.addinivalue_line("markers", "postgresql: runs only with --postgresql")
    config.addinivalue_line("markers", "needs(*programs): skipped where one is not installed, and fails there in CI")


def pytest_collection_modifyitems(config, items):
    def belongs(item):
        only_postgresql = item.get_closest_marker("postgresql")
        if not config.getoption("postgresql"):
            return not only_postgresql
        return only_postgresql or item.get_closest_marker("django_db") or "db" in item.fixturenames

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = sorted(filter(belongs, items), key=lambda item: not item.nodeid.startswith(_LONGEST))


def pytest_collection_finish():
    gc.freeze()  # or a full collection walks every imported module, and stalls the clients of a test that is timed


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    programs = [program for marker in item.iter_markers("needs") for program in marker.args]
    if item.config.getoption("postgresql"):
        programs.append("postgres")
    if absent := stack.missing(*programs):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"not installed: {', '.join(absent)}")
