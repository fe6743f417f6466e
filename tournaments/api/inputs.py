from rest_framework import serializers

from games.api.inputs import LARGEST_SEQ, ChoosesTerms
from games.models.game import MAX_NAME
from games.rules.options import MAX_PLAYERS, MIN_PLAYERS
from tournaments.models import MOST_ROUNDS
from vatra_service.api.inputs import Body, Period, Text
from vatra_service.api.spreadsheets import TableFormat


class TournamentChanges(ChoosesTerms):
    name = Text(max_length=MAX_NAME, required=False)
    rounds = serializers.IntegerField(min_value=1, max_value=MOST_ROUNDS, required=False, help_text="3 by default.")
    table_size = serializers.IntegerField(
        min_value=MIN_PLAYERS, max_value=MAX_PLAYERS, required=False, help_text="5 by default."
    )


class NewTournament(TournamentChanges):
    name = Text(max_length=MAX_NAME)


class TournamentConsent(Body):
    revision = serializers.IntegerField(
        min_value=0, max_value=LARGEST_SEQ, required=False, help_text="`terms.revision`, as read. Send it if you can."
    )


class StandingsPeriod(TableFormat, Period):
    pass
