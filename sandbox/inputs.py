from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from games.api.inputs import CardField, NewOptions
from games.rules.cards import JOKER
from games.rules.options import MAX_PLAYERS, MIN_PLAYERS
from games.rules.state import Phase
from vatra_service.api.inputs import Body, Choice
from vatra_service.api.problems import invalid


def _list(child: serializers.Field[Any, Any, Any, Any], **options: Any) -> serializers.ListField:
    messages: dict[str, Any] = dict.fromkeys(("not_a_list", "empty"), _("Send a list, with at least one item."))
    return serializers.ListField(child=child, allow_empty=False, error_messages=messages, **options)


def _seat(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MAX_PLAYERS - 1, required=False, help_text=help_text)


class NewSandboxGame(Body):
    seats = serializers.IntegerField(min_value=MIN_PLAYERS, max_value=MAX_PLAYERS, default=4)
    phase = Choice(list(Phase), default=Phase.REACTING)
    winner = _seat(
        "Is dealt the four aces. Seat 1 by default, or the seat before `loser`. No effect in `lobby` and `aborted`."
    )
    loser = _seat(
        "Slams last. The seat after `winner` by default. If you give it with `reacting`, everyone else has slammed. "
        "It decides no race in `lobby`, `passing` and `aborted`."
    )
    options = NewOptions(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        seats, options = attrs["seats"], attrs.setdefault("options", {})
        for role in ("winner", "loser"):
            if attrs.get(role, 0) >= seats:
                raise invalid(role, _("The last seat at this table is %(seat)s."), {"seat": seats - 1})
        attrs["waits_for_the_loser"] = "loser" in attrs
        winner = attrs.setdefault("winner", (attrs.get("loser", 2) - 1) % seats)
        if attrs.setdefault("loser", (winner + 1) % seats) == winner:
            raise invalid("loser", _("The winner cannot be the loser too."))
        if options.get("max_players", seats) < seats:
            raise invalid("options.max_players", _("Allow as many players as there are seats."))
        starts_at_once = options.get("auto_start") and options.get("max_players", MAX_PLAYERS) == seats
        if starts_at_once and attrs["phase"] in (Phase.LOBBY, Phase.ABORTED):
            raise invalid("options.auto_start", _("A full table would start at once. Leave a seat free."))
        if attrs["phase"] is Phase.PAUSED and options.setdefault("losses_to_end", 2) < 2:
            raise invalid("options.losses_to_end", _("A game that ends with its first loss has no pause."))
        return attrs


class SandboxScript(Body):
    dealer = _seat("The seat to their left begins. After the first hand, the rules say who deals.")
    hands = _list(
        _list(CardField()),
        required=False,
        help_text="The next deal only: a list of cards for each seat, in the order of the seats.",
    )
    deck = _list(CardField(), required=False, help_text="The top of the punishment's deck. The rest is shuffled.")

    def validate_deck(self, deck: list[str]) -> list[str]:
        if JOKER in deck or len(set(deck)) < len(deck):
            raise serializers.ValidationError(_("The punishment deck has each of the 52 cards once, and no joker."))
        return deck
