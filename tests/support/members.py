"""A club's members, imported and signed in with their cards."""

import csv
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import call_command

from tests.support.api import Api

_ALL_ARE_NEW = ("--keep", "all", "--different", "all")


def cards_for(names, stack=None):
    """Each new member's code, by their name. With a `stack`, in the database of its real server."""
    with TemporaryDirectory() as folder:
        file, printed = Path(folder, "members.csv"), StringIO()
        file.write_text("\n".join(["Name", *names]))
        if stack:
            printed.write(stack.manage("import_members", file, *_ALL_ARE_NEW, check=True).stdout)
        else:
            call_command("import_members", file, *_ALL_ARE_NEW, stdout=printed, stderr=StringIO())
    return {row["display_name"]: row["code"] for row in csv.DictReader(printed.getvalue().splitlines())}


def scan(api, code):
    return Api(api.send, **api.post("/tokens", {"code": code}).ok)


def members(api, *names):
    return [scan(api, code) for code in cards_for(names).values()]
