import os
import sys
from argparse import ArgumentParser
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError, ProgrammingError

from vatra_service.environment import CHECKOUT


def main() -> None:
    arguments = _without_env_file(sys.argv[1:])
    settings_module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vatra_service.settings")
    try:
        # Left to Django, a bad setting would be reported as an unknown command.
        import_module(settings_module)
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    try:
        execute_from_command_line([sys.argv[0], *arguments])
    except (OperationalError, ProgrammingError) as error:
        if "--traceback" in arguments:
            raise
        cause = str(error).splitlines()[0]
        sys.exit(f"Error: Cannot use the database ({cause}). Check DATABASE_URL, and that `serve` has run once.")


def _without_env_file(arguments: list[str]) -> list[str]:
    """Any command takes the flag, which must be read before the settings are."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--env-file")
    options, others = parser.parse_known_args(arguments)
    if options.env_file:
        os.environ["VATRA_ENV_FILE"] = options.env_file
    elif "VATRA_ENV_FILE" not in os.environ and (CHECKOUT / ".env").exists():
        print(
            "Note: .env is for Docker Compose, and was not read. To use it here, add --env-file .env", file=sys.stderr
        )
    return others
