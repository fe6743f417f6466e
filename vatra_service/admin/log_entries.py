"""What staff did is logged in English, and shown in the language of whoever reads it."""

import re

from django.contrib.admin.models import LogEntry
from django.utils.translation import gettext


def in_words(entry: LogEntry) -> str:
    if entry.change_message.startswith("["):  # Django's own, as JSON
        return entry.get_change_message()
    return " ".join(map(gettext, re.split(r"(?<=\.) ", entry.change_message)))
