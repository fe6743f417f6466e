import math
from typing import Any

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise
from rest_framework import serializers

from games.card_names import typed_card
from games.models.game import MAX_NAME, MAX_REFERENCE
from games.models.punishment import SETTLED
from games.models.terms import MAX_PENALTY
from games.rules import options
from games.rules.cards import JOKER
from games.rules.emotes import Emote
from games.rules.state import Phase
from vatra_service.api.inputs import Body, BooleanField, Choice, Clamped, Query, Text

LARGEST_SEQ = 2**31 - 1
MAX_WAIT_SECONDS = 30


class CardField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        card = typed_card(data) if isinstance(data, str) else None
        if card is None:
            raise serializers.ValidationError(_("That is not a card. Write its rank, then its suit: AS, 10H, 2C."))
        return card


class Phases(serializers.CharField):
    choices = tuple(Phase)

    def to_internal_value(self, data: Any) -> Any:
        phase = Choice(self.choices)
        return {phase.to_internal_value(word) for word in data.split(",")}


class Amount(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if isinstance(data, bool) or not math.isfinite(number):
            self.fail("invalid")
        return number


def _option(name: str, meaning: str) -> serializers.IntegerField:
    least, most = options.OPTION_RANGES[name]
    default = getattr(options.Options(), name)
    return serializers.IntegerField(
        min_value=least, max_value=most, required=False, help_text=f"{meaning} {default} by default."
    )


class NewOptions(Body):
    traveling_card = BooleanField(
        required=False,
        help_text="False by default. True adds a card that belongs to no set. A pass is then first an offer.",
    )
    max_players = _option("max_players", "The most seats.")
    losses_to_end = _option("losses_to_end", "How many hands a player must lose to lose the game.")
    turn_seconds = _option("turn_seconds", "The time for each move, after which the server makes it.")
    reaction_seconds = _option("reaction_seconds", "The time for slamming after a Fire.")
    lag_allowance_ms = _option("lag_allowance_ms", "The most that `reaction_ms` can take off the server's measure.")
    pause_seconds = _option("pause_seconds", "The pause between hands.")
    bot_delay_ms = _option("bot_delay_ms", "About how long a bot takes to move.")
    rated = BooleanField(required=False, help_text="True by default. False keeps the game out of the ratings.")
    auto_start = BooleanField(
        required=False,
        help_text="False by default. True starts the game 15 s after three or more are seated and all have agreed, "
        "or at once if the table is full. A tournament ignores it.",
    )


def _penalty(if_blank: StrPromise) -> Text:
    return Text(max_length=MAX_PENALTY, error_messages={"blank": if_blank})


class NewPenalties(Body):
    spades = _penalty(_("Write a penalty for spades. Each suit needs one."))
    hearts = _penalty(_("Write a penalty for hearts. Each suit needs one."))
    diamonds = _penalty(_("Write a penalty for diamonds. Each suit needs one."))
    clubs = _penalty(_("Write a penalty for clubs. Each suit needs one."))


class ChoosesTerms(Body):
    options = NewOptions(required=False)
    plan = serializers.SlugField(max_length=50, required=False, help_text="The server's default plan, if left out.")
    penalties = NewPenalties(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "plan" in attrs and "penalties" in attrs:
            raise serializers.ValidationError({"penalties": _("Give either a plan or your own penalties, not both.")})
        return attrs


class TableSetup(ChoosesTerms):
    # One body for opening and for changing, as generated clients have sent this one class to both routes.
    ON_OPENING = ("seat", "name", "reference")

    visibility = Choice(list(options.Visibility), required=False, help_text="`private` by default.")
    seat = BooleanField(required=False, help_text="Only on opening. False makes you the organiser, without a seat.")
    name = Text(max_length=MAX_NAME, required=False, allow_blank=True, help_text="The table's name. Only on opening.")
    reference = serializers.CharField(
        max_length=MAX_REFERENCE,
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Only on opening. For your own use, and shown to nobody else.",
    )


class QuickMatch(Body):
    traveling_card = BooleanField(default=False)


class Invitation(Body):
    code = serializers.CharField(help_text="The code or the whole join link. Case, spaces and hyphens are ignored.")


class Consent(Body):
    revision = serializers.IntegerField(
        min_value=0, max_value=LARGEST_SEQ, help_text="The `terms.revision` that you read."
    )


class NewBot(Body):
    level = Choice(list(options.BotLevel), default=options.BotLevel.NORMAL)


class CardToPass(Body):
    card = CardField(help_text="`AS`, or as people type it: `as`, `A♠`, `ace of spades`, `as pik`.")


class CardToName(CardToPass):
    def validate_card(self, card: str) -> str:
        if card == JOKER:
            raise serializers.ValidationError(_("The punishment deck has no joker. Name one of the 52 cards."))
        return card


class Slam(Body):
    fire_id = serializers.CharField(help_text="`hand.fire.id`, or the `fire_id` of the `fire_called` event.")
    reaction_ms = Amount(
        min_value=0,
        required=False,
        allow_null=True,
        help_text="The time from the frame that showed Fire to the player's press, on a monotonic clock.",
    )


class Reveal(Body):
    all = BooleanField(default=False, help_text="Turn cards until the named one shows.")


class Settlement(Body):
    status = Choice(SETTLED)


class NewEmote(Body):
    emote = Choice(list(Emote))


class Removal(Query):
    ban = BooleanField(default=False, help_text="Keep them out of this game and its rematches.")


class GameFilter(Query):
    mine = BooleanField(default=False, help_text="Your own games, instead of the public ones.")
    organising = BooleanField(default=False, help_text="Those that you organise. With `mine`, both.")
    phase = Phases(required=False, help_text=f"One or more of these, with commas between: {', '.join(Phase)}.")


class StreamQuery(Query):
    after = Clamped(LARGEST_SEQ, min_value=0, required=False, help_text="The `seq` of the last event seen.")


class PollQuery(StreamQuery):
    wait = Amount(min_value=0, default=0, help_text=f"Seconds to wait for an event, {MAX_WAIT_SECONDS} at most.")
