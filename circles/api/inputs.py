from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from games.api.inputs import ChoosesTerms
from games.models.game import MAX_NAME
from games.rules.options import MAX_PLAYERS, MIN_PLAYERS
from players.api.inputs import display_name_field
from vatra_service.api.inputs import Body, BooleanField, Choice, Query, Text, UuidField

_CODE = "The code or the whole join link. Case, spaces and hyphens are ignored."
_GAME = "In place of `code`, for someone who played on the evening that the circle was made from: one of its games."


class NewCircle(ChoosesTerms):
    name = Text(max_length=MAX_NAME)
    from_game = UuidField(required=False, help_text="A game of yours, whose terms, options and tally it takes.")


class CircleChanges(ChoosesTerms):
    name = Text(max_length=MAX_NAME, required=False)
    closed = BooleanField(required=False, help_text="True lets nobody else join. The members stay.")
    new_code = BooleanField(required=False, help_text="True replaces the code, so that the old link stops working.")


class CircleList(Query):
    members = BooleanField(default=True, help_text="False leaves `members` and `banned` empty.")


def _one_way_in(attrs: dict[str, Any]) -> dict[str, Any]:
    if len(attrs) != 1:
        raise serializers.ValidationError({"code": _("Give either a code or a game.")})
    return attrs


class WayIn(Body):
    code = serializers.CharField(required=False, help_text=_CODE)
    game = UuidField(required=False, help_text=_GAME)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return _one_way_in(attrs)


class WayInQuery(Query):
    code = serializers.CharField(required=False, help_text=_CODE)
    game = UuidField(required=False, help_text=_GAME)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return _one_way_in(attrs)


class NewMember(Body):
    display_name = display_name_field()


class MemberChanges(Body):
    leader = BooleanField()


class MemberRemoval(Query):
    ban = BooleanField(default=False, help_text="Keep them out of the circle, and of its tables.")


class CirclePeriod(Query):
    period = Choice(
        ["all", "tonight"],
        default="all",
        help_text="`tonight` is the games since the last gap of six hours, so it is empty six hours after the last "
        "game.",
    )


class NewScore(Body):
    players = serializers.ListField(
        child=UuidField(),
        min_length=MIN_PLAYERS,
        max_length=MAX_PLAYERS,
        error_messages=dict.fromkeys(("not_a_list", "min_length", "max_length"), _("List the ids of 3 to 13 players.")),
    )
    winner = UuidField(help_text="Who called Fire.")
    loser = UuidField()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(set(attrs["players"])) < len(attrs["players"]):
            raise serializers.ValidationError({"players": _("Name each player once.")})
        for role in ("winner", "loser"):
            if attrs[role] not in attrs["players"]:
                raise serializers.ValidationError({role: _("They must be one of the players.")})
        if attrs["winner"] == attrs["loser"]:
            raise serializers.ValidationError({"loser": _("The winner cannot also be the loser.")})
        return attrs
