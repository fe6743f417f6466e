from importlib import import_module

from django.apps import AppConfig


class VatraServiceConfig(AppConfig):
    name = "vatra_service"

    def ready(self) -> None:
        import_module("vatra_service.celery")  # services send tasks by name, through the default Celery app
