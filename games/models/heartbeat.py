from django.db import models


class Heartbeat(models.Model):
    class Role(models.TextChoices):
        WEB = "web"
        CELERY = "celery"

    role = models.CharField(primary_key=True, max_length=6, choices=Role)
    beat_at = models.DateTimeField()
    up_since = models.DateTimeField(help_text="The end of the last gap between beats.")

    def __str__(self) -> str:
        return self.role
