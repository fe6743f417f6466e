from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TournamentsConfig(AppConfig):
    name = "tournaments"
    verbose_name = _("Tournaments")

    def ready(self) -> None:
        from games.services import account_effects, adoption, cleanup
        from players import invitations
        from tournaments import entering, organising

        adoption.adopting.connect(entering.hand_entries_over)
        invitations.looking_up.connect(entering.find_invitation)
        account_effects.stopping.connect(organising.let_go)
        account_effects.renamed.connect(organising.note_rename)
        cleanup.cleaning.connect(organising.forget_old_keys)
        cleanup.cleaning.connect(organising.finish_the_idle)
