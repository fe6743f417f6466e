"""A player's record against each opponent, as one reader may see it."""

from collections import Counter, defaultdict
from uuid import UUID

from django.db.models import Q, QuerySet

from games.models import Appearance, Outcome, Rivalry
from games.selectors.access import shows_someone_hidden
from players.models import Player
from players.privacy import Reader


class Rivalries:
    """Private games count only for the two people in a record: they would tell others who plays with whom.

    The stored figures count every public game, so those that are private to this reader are taken out again.
    """

    def __init__(self, player: Player, reader: Reader) -> None:
        self._player, self._reader = player, reader
        self._hidden = {} if reader.player_id == player.pk else _hidden_games(player, reader)

    def rows(self) -> QuerySet[Rivalry]:
        reader_id = self._reader.player_id
        records = Rivalry.objects.filter(player=self._player).exclude(self._reader.hidden("opponent__"))
        if reader_id == self._player.pk:
            return records.filter(with_private=True).select_related("opponent")
        public = records.filter(with_private=False, opponent__in=self._hidden).values_list("opponent", "games")
        met_only_in_private = [opponent for opponent, games in public if games <= self._hidden[opponent]["games"]]
        others = Q(with_private=False) & ~Q(opponent=reader_id) & ~Q(opponent__in=met_only_in_private)
        return records.filter(Q(with_private=True, opponent=reader_id) | others).select_related("opponent")

    def as_shown(self, rows: list[Rivalry]) -> list[Rivalry]:
        for row in rows:
            if not row.with_private and (hidden := self._hidden.get(row.opponent_id)):
                row.games -= hidden["games"]
                row.wins -= hidden["wins"]
                row.losses -= hidden["losses"]
        return rows


def _hidden_games(player: Player, reader: Reader) -> dict[UUID, Counter[str]]:
    """By opponent, the figures of the player's public games that show someone whom the reader may not know of."""
    own = Appearance.objects.filter(shows_someone_hidden(reader, "game"), player=player, public=True)
    drawn = own.values_list(
        "outcome", "game__seats__player", "game__punishment__winner__player", "game__punishment__loser__player"
    )
    figures: dict[UUID, Counter[str]] = defaultdict(Counter)
    for outcome, opponent, winner, loser in drawn:
        if opponent:
            figures[opponent]["games"] += 1
            figures[opponent]["wins"] += outcome == Outcome.WON and opponent == loser
            figures[opponent]["losses"] += outcome == Outcome.LOST and opponent == winner
    return figures
