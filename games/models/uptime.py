"""What the server knows of its own health. These rows name games without a key to them, so they wait for no lock."""

from django.db import models

from games.models.choices import known


class Heartbeat(models.Model):
    class Role(models.TextChoices):
        CELERY = "celery"

    role = models.CharField(primary_key=True, max_length=6, choices=Role)
    beat_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.role


class WebProcess(models.Model):
    """A deadline is applied only when each of these has passed it. One that is gone is replaced by an `Outage`."""

    id = models.UUIDField(primary_key=True)
    started_at = models.DateTimeField()
    passed_at = models.DateTimeField(help_text="Every move that reached it by then is stored, refused or in `held`.")
    held = models.JSONField(default=dict, help_text="By game, when its oldest waiting move arrived, in milliseconds.")
    stopped = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "web processes"

    def __str__(self) -> str:
        return f"Web process {str(self.id)[:8]}"


class Outage(models.Model):
    class Cause(models.TextChoices):
        FAULT = "fault", "A part failed or was stopped"
        OVERLOAD = "overload", "Moves were turned away, though slams were taken"
        LOST = "lost", "A web process vanished, and none took its place"

    cause = models.CharField(max_length=8, choices=Cause)
    game = models.CharField(max_length=36, blank=True, help_text="Empty if it struck every game.")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [known("cause", ["fault", "overload", "lost"])]

    def __str__(self) -> str:
        return f"Outage until {self.ended_at:%Y-%m-%d %H:%M:%S}"


class Handover(models.Model):
    """When a process could hand a Fire to the racers who follow on it."""

    fire_id = models.CharField(max_length=32, db_index=True)
    asked_at = models.JSONField(help_text="By seat, since when it had waited. Empty for the Fire's commit.")
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Handover of Fire {self.fire_id[:8]}"
