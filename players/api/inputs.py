from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from players.models import MAX_DISPLAY_NAME, MAX_TOKEN_NAME, USERNAME_PATTERN, USERNAME_RULE, Scope
from players.reserved_names import RESERVED, is_reserved, refuse_reserved
from vatra_service.api.inputs import Body, BooleanField, Choice, Query, Text

MIN_PASSWORD, MAX_PASSWORD = 8, 128


def password_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=MAX_PASSWORD, trim_whitespace=False, **options)


def username_field(**options: Any) -> serializers.RegexField:
    return serializers.RegexField(USERNAME_PATTERN, error_messages={"invalid": USERNAME_RULE}, **options)


def display_name_field(**options: Any) -> Text:
    return Text(max_length=MAX_DISPLAY_NAME, validators=[refuse_reserved], **options)


class NewPlayer(Body):
    username = username_field()
    password = password_field(min_length=MIN_PASSWORD)
    display_name = display_name_field(required=False, help_text="The username, if left out.")
    automated = BooleanField(
        default=False,
        help_text="True marks the account as a program's, which cannot be undone. Its games count as games with "
        "bots, so they are not rated.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "display_name" not in attrs and is_reserved(attrs["username"]):
            raise serializers.ValidationError({"username": RESERVED})
        return attrs


class NewGuest(Body):
    display_name = display_name_field()
    code = serializers.CharField(
        required=False,
        help_text="The code of the table, tournament or circle to be joined. While it has a free place, the guest "
        "counts against its code, and not among the address's new players.",
    )


class Credentials(Body):
    """A username with its password, or a code."""

    username = serializers.CharField(required=False)
    password = password_field(required=False)
    code = serializers.CharField(required=False, help_text="A sign-in code. Case, spaces and hyphens are ignored.")
    second_factor = serializers.CharField(
        required=False, help_text="For staff who have one: the authenticator app's six digits, or a recovery code."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "code" in attrs and attrs.keys() & {"username", "password"}:
            raise serializers.ValidationError({"code": _("Give either a code, or a username and a password.")})
        if missing := [name for name in ("username", "password") if not attrs.keys() & {name, "code"}]:
            raise serializers.ValidationError(dict.fromkeys(missing, self.error_messages["required"]))
        return attrs


class NewToken(Body):
    name = Text(max_length=MAX_TOKEN_NAME)
    scope = Choice(
        list(Scope),
        help_text="`read` reads what you may, except your export and your tokens, and sees no card in play and "
        "never the action `fire`. `play` also sees your cards, opens and joins tables and tournaments, "
        "and moves, but cannot change the account. `feed` only reads `GET /feed` and `GET /exports/games`, "
        "which has every finished game with its cards. Your account needs that permission.",
    )


class PlayerSearch(Query):
    search = serializers.CharField(required=False, help_text="Parts of a username or a display name, in any order.")


class TableSearch(Query):
    search = serializers.CharField(
        required=False, help_text="Only the players who match, as in `GET /players`. Each keeps their rank."
    )


class AccountChanges(Body):
    display_name = display_name_field(required=False)
    username = username_field(required=False, help_text="For guests, together with `password`.")
    password = password_field(min_length=MIN_PASSWORD, required=False)
    current_password = password_field(
        required=False,
        help_text="Needed to change an account's password, unless `may_set_password` came with the token.",
    )
    private = BooleanField(required=False, help_text="Hides you from strangers. Only staff can make a member public.")
