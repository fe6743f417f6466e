from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TournamentsConfig(AppConfig):
    name = "tournaments"
    verbose_name = _("Tournaments")

    def ready(self) -> None:
        from circles import signals as circle_signals
        from games.services import account_effects, adoption, cleanup, locking, moderation
        from players import invitations
        from tournaments import entering, merging, organising, renaming

        adoption.adopting.connect(merging.hand_over_entries)
        circle_signals.deleting.connect(organising.detach_from_circle)
        invitations.looking_up.connect(entering.find_invitation)
        locking.finding_related.connect(organising.find_tournaments_to_lock)
        account_effects.erasing.connect(organising.finish_those_of)
        account_effects.renamed.connect(organising.note_rename)
        moderation.replacing_name.connect(renaming.replace_name)
        cleanup.cleaning.connect(organising.finish_the_idle)
