from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

MODERATORS = "Moderators"
MODERATORS_MAY = {
    "games": (
        *("view_game", "change_game", "view_punishment", "change_punishment", "view_agreement"),
        *("view_terms", "change_terms", "view_statistics"),
    ),
    "circles": ("view_circle", "change_circle"),
    "tournaments": ("view_tournament", "change_tournament", "view_season", "add_season", "change_season"),
    "players": ("view_player", "change_player"),
}


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        from games.engine.announcing import committed
        from games.fairness.heartbeats import clock_stepped
        from games.live.publishing import publish_bots_emotes, publish_commit, publish_revocation
        from games.selectors.codes import find_invitation
        from games.services.account_effects import outdate_games
        from games.services.adoption import adopting
        from games.services.cleanup import cleaning
        from games.services.points import note_player
        from games.stats.striking import finish_pending
        from games.timers.checks import restart_every_wait, schedule_next
        from players import accounts, invitations, tokens

        post_migrate.connect(make_moderators, sender=self)
        clock_stepped.connect(restart_every_wait)
        committed.connect(publish_commit)
        committed.connect(schedule_next)
        committed.connect(publish_bots_emotes)
        tokens.revoking.connect(outdate_games)
        tokens.revoked.connect(publish_revocation)
        accounts.status_changed.connect(note_player)
        adopting.connect(note_player)
        cleaning.connect(finish_pending)
        invitations.looking_up.connect(find_invitation)


def make_moderators(using: str, **signal: Any) -> None:
    """Makes the ready group if it is missing. One that exists gains only the permissions that this migration creates.

    Its operator cannot have taken those away. This runs before Django's receiver for them, as `auth` is listed later.
    """
    from django.contrib.auth.management import create_permissions
    from django.contrib.auth.models import Group, Permission
    from django.db import connections, transaction

    if Group._meta.db_table not in connections[using].introspection.table_names():
        return  # only some apps have been migrated
    with transaction.atomic(using):
        group, created = Group.objects.using(using).get_or_create(name=MODERATORS)
        decided = [] if created else list(Permission.objects.using(using).values_list("pk", flat=True))
        for label, codenames in MODERATORS_MAY.items():
            create_permissions(apps.get_app_config(label), verbosity=0, using=using)
            permissions = Permission.objects.using(using).filter(content_type__app_label=label, codename__in=codenames)
            group.permissions.add(*permissions.exclude(pk__in=decided))
