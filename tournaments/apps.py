from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TournamentsConfig(AppConfig):
    name = "tournaments"
    verbose_name = _("Tournaments")

    def ready(self) -> None:
        from games.services import account_effects, adoption, cleanup, locking
        from players import invitations
        from tournaments import entering, organising

        adoption.adopting.connect(entering.move_entrants_to_adopter)
        invitations.looking_up.connect(entering.find_invitation)
        locking.finding_related.connect(organising.find_tournaments_to_lock)
        account_effects.erasing.connect(organising.finish_those_of)
        account_effects.renamed.connect(organising.note_rename)
        cleanup.cleaning.connect(organising.finish_the_idle)
