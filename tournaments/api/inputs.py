from rest_framework import serializers

from games.api.inputs import LARGEST_SEQ, ChoosesTerms
from games.models.game import MAX_NAME
from games.rules.options import MAX_PLAYERS, MIN_PLAYERS
from tournaments.models import MOST_ROUNDS
from tournaments.shapes import MOST_IN_A_SMALL_VIEW
from vatra_service.api.inputs import Body, BooleanField, Choice, Period, Query, Text, UuidField
from vatra_service.api.spreadsheets import TableFormat


class TournamentChanges(ChoosesTerms):
    name = Text(max_length=MAX_NAME, required=False)
    rounds = serializers.IntegerField(min_value=1, max_value=MOST_ROUNDS, required=False, help_text="3 by default.")
    table_size = serializers.IntegerField(
        min_value=MIN_PLAYERS,
        max_value=MAX_PLAYERS,
        required=False,
        help_text="The size that tables should be nearest to. 5 by default.",
    )


class NewTournament(TournamentChanges):
    name = Text(max_length=MAX_NAME)
    circle = UuidField(
        required=False,
        allow_null=True,
        help_text="The id of a circle that you lead. Only its members can enter, and its terms and options are the "
        "default.",
    )


class NewRound(Body):
    final = BooleanField(
        default=False,
        help_text="Seats only the `finalists`: the best `table_size`, and all who are level on points with the last"
        " of them, up to 13. The final's winner is first, whatever the points.",
    )


class EntrantRemoval(Query):
    ban = BooleanField(default=True, help_text="Keep them from joining again.")


class ViewSize(Query):
    view = Choice(
        ["whole", "small"],
        default="whole",
        help_text=f"`small` is for a player's phone. With over {MOST_IN_A_SMALL_VIEW} entrants it is `abridged`.",
    )


class StandingsSize(Query):
    view = Choice(
        ["whole", "small"],
        default="whole",
        help_text=f"`small` is one page. Of over {MOST_IN_A_SMALL_VIEW} rows it has the first ten and your own.",
    )


class TournamentConsent(Body):
    revision = serializers.IntegerField(
        min_value=0,
        max_value=LARGEST_SEQ,
        required=False,
        help_text="The `terms.revision` that you read. It keeps you from agreeing to terms that have just changed.",
    )


class StandingsPeriod(TableFormat, Period):
    pass
