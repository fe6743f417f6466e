import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    settings_module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vatra_service.settings")
    try:
        # Left to Django, a bad setting would be reported as an unknown command.
        import_module(settings_module)
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    execute_from_command_line()
