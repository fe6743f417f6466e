import sys

import pytest

from tests.support.api import Api, over_http
from tests.support.stack import is_ready, wait_until

# Each server loads Django, then waits at a gate, so that they reach the database at the same moment.
GATED = """
import os, pathlib, sys, time
from django.core.management import call_command
os.environ["DJANGO_SETTINGS_MODULE"] = "vatra_service.settings"
import django; django.setup()
import vatra_service.urls, operations.management.commands.serve
gate, port = pathlib.Path(sys.argv[1]), sys.argv[2]
(gate / port).touch()
while len(list(gate.iterdir())) < 2:
    time.sleep(0.005)
call_command("serve", "--port", port)
"""


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.needs("postgres"))])
def test_two_servers_that_start_together_on_an_empty_database_both_serve_it(stack, tmp_path, database):
    if database == "postgresql":
        stack.postgres()
    names = ("one", "two")

    for name in names:
        stack.start(name, [sys.executable, "-c", GATED, tmp_path, stack.port(name)])

    for name in names:
        process, url = stack.processes[name], stack.url(name)
        wait_until(lambda process=process, url=url: process.poll() is not None or is_ready(url), name, seconds=90)
        assert process.poll() is None, stack.log(name)
    one, two = (over_http(stack.url(name)) for name in names)
    ana = Api(one).register("ana")
    assert Api(two, ana.token).get("/me").ok["username"] == "ana"
