"""A tournament as its readers get it. Nothing in it is a card."""

from games.rules.options import Options
from games.rules.state import Phase
from games.rules.values import Timestamp, Uuid, Value
from games.selectors.views import Organiser, TermsView
from tournaments.models import TournamentPhase

MOST_IN_A_SMALL_VIEW = 40  # entrants


class TournamentPlayer(Value, frozen=True):
    """Show `label`, which tells apart entrants whose names look alike."""

    player_id: Uuid
    username: str | None
    display_name: str
    label: str
    automated: bool
    guest: bool


class EntrantView(TournamentPlayer, frozen=True):
    """Only those who have `agreed` and not `left` are seated. A suspended entrant is not `ranked` in the standings."""

    agreed: bool
    left: bool
    ranked: bool


class TablePlayer(TournamentPlayer, frozen=True):
    """`present`: they have agreed at the table, and have a seat. `points` is null until they have scored there.

    `left`: they have left the tournament or have no seat here any more, so nobody waits for them.
    """

    present: bool
    left: bool
    points: int | None


class TableView(Value, frozen=True):
    """`deserted`: all its players have left the tournament. Its game plays out, and holds up no round."""

    number: int
    game: Uuid
    phase: Phase
    deserted: bool
    players: list[TablePlayer]


class YourEntry(Value, frozen=True):
    """`game` is your table in the current round, also once it is over. It is null if you have no seat there.

    `table` is that table's number.
    """

    agreed: bool
    left: bool
    banned: bool
    game: Uuid | None
    table: int | None
    table_phase: Phase | None


class TournamentCounts(Value, frozen=True):
    """`entrants` counts those who have not left, and `agreed` those of them who have agreed to the terms. The next
    round cannot be seated while `tables_in_play` is above 0.
    """

    entrants: int
    agreed: int
    unranked: int
    tables: int
    tables_in_play: int


class TournamentView(Value, frozen=True):
    """`round` is 0 until the first is seated, and `tables` are those of that round. `you` is for an entrant.

    `final`: that round is the final table. `finalists` would sit there if it were seated now, the best first.
    A tournament that has finished can get a final or more rounds before `extendable_until`.
    `leading`: you are a leader of its `circle`, and so may read its games and punishments.
    `banned` is for the organiser. In an `abridged` view it is empty, as are `entrants`, `tables` and `finalists`.
    """

    id: Uuid
    code: str
    join_url: str
    name: str
    phase: TournamentPhase
    organiser: Organiser
    organising: bool
    leading: bool
    circle: Uuid | None
    rounds: int
    round: int
    final: bool
    extendable_until: Timestamp | None
    table_size: int
    options: Options
    terms: TermsView
    created_at: Timestamp
    counts: TournamentCounts
    abridged: bool
    entrants: list[EntrantView]
    tables: list[TableView]
    finalists: list[Uuid]
    banned: list[TournamentPlayer]
    you: YourEntry | None
