from typing import Any

from rest_framework import serializers

from players.models import MAX_DISPLAY_NAME, USERNAME_PATTERN, USERNAME_RULE
from vatra_service.api.inputs import Body, Text

MIN_PASSWORD, MAX_PASSWORD = 8, 128


def password_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=MAX_PASSWORD, trim_whitespace=False, **options)


def username_field(**options: Any) -> serializers.RegexField:
    return serializers.RegexField(USERNAME_PATTERN, error_messages={"invalid": USERNAME_RULE}, **options)


class NewPlayer(Body):
    username = username_field()
    password = password_field(min_length=MIN_PASSWORD)
    display_name = Text(max_length=MAX_DISPLAY_NAME, required=False, help_text="The username, if left out.")


class NewGuest(Body):
    display_name = Text(max_length=MAX_DISPLAY_NAME)


class Credentials(Body):
    username = serializers.CharField()
    password = password_field()


class AccountChanges(Body):
    display_name = Text(max_length=MAX_DISPLAY_NAME, required=False)
    username = username_field(required=False, help_text="For guests, together with `password`.")
    password = password_field(min_length=MIN_PASSWORD, required=False)
    current_password = password_field(required=False, help_text="Needed to change an account's password.")
