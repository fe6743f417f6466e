import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, ManagementUtility
from django.db import DatabaseError

from vatra_service import __version__, environment


class Commands(ManagementUtility):
    """Puts every command, Django's own too, behind the checks of its database."""

    def fetch_command(self, subcommand: str) -> BaseCommand:
        from operations import preconditions  # which needs Django to be set up

        command = super().fetch_command(subcommand)
        execute = command.execute

        def checked_execute(*args: Any, **options: Any) -> Any:
            preconditions.check(subcommand)
            return execute(*args, **options)

        vars(command).update(execute=checked_execute, get_version=lambda: __version__)
        return command


def main() -> None:
    arguments = _without_env_file(sys.argv[1:])
    if arguments[:1] == ["arena"]:
        _fix_the_order_of_sets()
    if arguments[:1] in (["--version"], ["version"]):
        print(__version__)
        return
    settings_module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vatra_service.settings")
    try:
        # Left to Django, a bad setting would be reported as an unknown command.
        import_module(settings_module)
        Commands([sys.argv[0], *arguments]).execute()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except DatabaseError as error:
        if "--traceback" in arguments:
            raise
        cause = str(error).splitlines()[0]
        sys.exit(f"Error: Cannot use the database ({cause}). Check DATABASE_URL or VATRA_DATA_DIR.")


def _fix_the_order_of_sets() -> None:
    """Starts Python again with a fixed hash seed, so that a bot which loops over a set plays the same in every run."""
    if "PYTHONHASHSEED" not in os.environ:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})


def _without_env_file(arguments: list[str]) -> list[str]:
    """Any command takes the flag, which must be read before the settings are."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--env-file")
    options, others = parser.parse_known_args(arguments)
    if options.env_file:
        os.environ["VATRA_ENV_FILE"] = options.env_file
    elif environment.unread_file():
        print("Note: .env was not read. To use it here, add --env-file .env", file=sys.stderr)
    return others
