import re
import uuid
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import PermissionsMixin
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from vatra_service.common import clock
from vatra_service.common.singleton import Singleton, only_one_row

USERNAME_PATTERN = r"^[A-Za-z0-9_-]{2,30}$"
USERNAME_RULE = _("Use 2 to 30 of A-Z, a-z, 0-9, _ and -.")
MAX_DISPLAY_NAME = 40
ERASED_NAME = gettext_noop("Former player")


class PlayerManager(BaseUserManager["Player"]):
    def named(self, username: str | None) -> models.QuerySet["Player"]:
        if username is None or not re.fullmatch(USERNAME_PATTERN, username):
            return self.none()
        return self.alias(lower_username=Lower("username")).filter(lower_username=username.lower())

    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.named(username).get()

    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "Player":
        admin = Player(username=username, display_name=username, is_staff=True, is_superuser=True, **fields)
        admin.set_password(password)
        admin.save()
        return admin


class Player(AbstractBaseUser, PermissionsMixin):
    id = models.UUIDField(_("Id"), primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField(  # noqa: DJ001 (null once erased, as empty names would clash)
        _("Username"),
        max_length=30,
        unique=True,
        null=True,
        validators=[RegexValidator(USERNAME_PATTERN, USERNAME_RULE)],
    )
    display_name = models.CharField(_("Display name"), max_length=MAX_DISPLAY_NAME)
    guest = models.BooleanField(default=False)
    is_staff = models.BooleanField(_("Staff"), default=False, help_text=_("May sign in to the admin."))
    joined_at = models.DateTimeField(_("Joined at"), default=clock.now, db_index=True)
    suspended_at = models.DateTimeField(null=True, blank=True)
    erased_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="player_username_unique_in_any_case",
                violation_error_message=_("That username is taken."),
            ),
            models.CheckConstraint(
                condition=Q(username__isnull=False, erased_at__isnull=True)
                | Q(username__isnull=True, erased_at__isnull=False),
                name="player_has_username_until_erased",
            ),
            models.CheckConstraint(condition=~Q(display_name=""), name="player_has_display_name"),
        ]

    def __str__(self) -> str:
        return self.username or gettext(ERASED_NAME)

    def check_password(self, raw_password: str) -> bool:
        """Django's own upgrade of an older hash would undo a change of password that was made meanwhile."""

        def upgrade(password: str) -> None:
            upgraded = make_password(password)
            if Player.objects.filter(pk=self.pk, password=self.password).update(password=upgraded):
                self.password = upgraded

        return check_password(raw_password, self.password, upgrade)

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.suspended_at is None and self.erased_at is None


class Token(models.Model):
    digest = models.CharField(primary_key=True, max_length=64, help_text="SHA-256 of the token, which is not kept.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    created_at = models.DateTimeField(default=clock.now)
    last_used_at = models.DateTimeField(default=clock.now, db_index=True, help_text="Updated once a day at most.")

    def __str__(self) -> str:
        return f"Token made {self.created_at:%Y-%m-%d}"


class AccessPolicy(Singleton):
    registration = models.BooleanField(_("Registration"), default=True, help_text=_("Anyone may make an account."))
    guests = models.BooleanField(_("Guests"), default=True, help_text=_("Anyone may play without an account."))
    login_required = models.BooleanField(
        _("Login required"), default=False, help_text=_("Nothing can be read without signing in.")
    )

    class Meta:
        verbose_name = _("access policy")
        verbose_name_plural = _("access policy")
        constraints = [only_one_row]

    def __str__(self) -> str:
        return gettext("Access policy")
