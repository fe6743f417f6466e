from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class NotificationsConfig(AppConfig):
    name = "notifications"
    verbose_name = _("Notifications")

    def ready(self) -> None:
        from notifications.feed import of_tournaments

        for signal in of_tournaments.SHAPES:
            signal.connect(of_tournaments.write)
