"""A server that is broken on purpose: `python -m tests.release.faults.sabotage NAME PORT`."""

import itertools
import os
import sys
from contextlib import suppress
from pkgutil import resolve_name
from unittest.mock import patch

import django
from django.core.management import call_command
from django.db import OperationalError

from games.rules.events import Passed


def _wrap(target, wrapper):
    """Replaces a function by one that is given the original first."""
    original = resolve_name(target)
    patch(target, lambda *args: wrapper(original, *args)).start()


def _on_every_fifth_pass(instead):
    passes = itertools.count(1)

    def save(original, drafts):
        events = [logged.event for draft in drafts for logged in draft.events]
        if any(isinstance(event, Passed) for event in events) and next(passes) % 5 == 0:
            instead()
            return {draft.table.id for draft in drafts}
        return original(drafts)

    _wrap("games.engine.store.save", save)


def answers_without_storing():
    _on_every_fifth_pass(lambda: None)


def crashes_on_some_moves():
    _on_every_fifth_pass(lambda: 1 / 0)


def ignores_keys():
    patch("games.api.context.RequestContext.key", lambda *_: None).start()


def repeats_updates():
    _wrap("games.live.following._frame", lambda original, *update: original(*update) * 2)


def runs_no_timers():
    patch("games.timers.checks.sweep", lambda: None).start()


def overlooks_outages():
    patch("games.fairness.uptime.Uptime._outages", lambda *_, **__: []).start()
    patch("vatra_service.server.arrival.unread_ms", lambda _: 0).start()


def forgives_no_delay():
    patch("games.rules.verdict.forgiven_ms", lambda *_: 0).start()


def counts_games_twice():
    _wrap("games.stats.ledger._add_participation", lambda original, *args: (original(*args), original(*args)))


def waits_for_the_database():
    from vatra_service.server.threads import LIMITS

    LIMITS.update({work: limits._replace(start_within=60, finish_within=120) for work, limits in LIMITS.items()})
    patch("games.engine.writer.SILENT_CONNECTION_SECONDS", 120).start()


def never_reconnects():
    patch("django.db.backends.base.base.BaseDatabaseWrapper.close", lambda _: None).start()


def hides_failed_writes():
    def save(original, drafts):
        with suppress(OperationalError):
            return original(drafts)
        return {draft.table.id for draft in drafts}

    _wrap("games.engine.store.save", save)


if __name__ == "__main__":
    name, port = sys.argv[1:]
    os.environ["DJANGO_SETTINGS_MODULE"] = "vatra_service.settings"
    django.setup()
    globals()[name]()
    call_command("serve", port=int(port))
