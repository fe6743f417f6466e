from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CirclesConfig(AppConfig):
    name = "circles"
    verbose_name = _("Circles")

    def ready(self) -> None:
        from circles import account_effects, classes, cleanup, membership, selectors
        from circles.exports import lists_of
        from games.selectors import access
        from games.services import account_effects as of_games
        from games.services import adoption, locking
        from games.services.cleanup import cleaning, sparing
        from games.stats import exports
        from players import accounts, invitations
        from players.classes import importing, previewing
        from players.models import Player

        access.asking_the_circle.connect(selectors.lets_watch)
        accounts.signed_in_with_code.connect(account_effects.note_device)
        adoption.adopting.connect(account_effects.move_to_adopter)
        cleaning.connect(cleanup.delete_the_deserted)
        importing.connect(classes.make_circles)
        exports.exporting.connect(lists_of)
        invitations.looking_up.connect(membership.find_invitation)
        locking.finding_related.connect(account_effects.find_circles_to_lock)
        of_games.erasing.connect(account_effects.leave_all)
        of_games.renamed.connect(account_effects.note_rename)
        previewing.connect(classes.forecast)
        sparing.connect(cleanup.spare_members, sender=Player)
