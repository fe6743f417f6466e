from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import reference
from games.api.base import PlayRoute
from games.selectors.evenings import evening_of
from games.stats.points import Ranked
from games.stats.tallies import Tally, TallyRow
from players.api.throttles import charge
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery, page_of, page_of_sorted

GAMES_TO_A_CALL = 20


class EveningTally(PlayRoute):
    reading = Work.SLOW

    @reference.documented(
        "get_tally", "Read an evening's score", tag="Following", answer=page_of(TallyRow), parameters=[PageQuery]
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """An evening is this game with the rematches before and after it. A game that shares no person with the one
        before begins a new evening. Only finished games count. Guests and bots have rows too, and the best is first.

        Whoever may see the game may read this. Someone who sat only in games that you may not see has no row, and their
        rank is skipped.

        No event announces a change. Read it again when a game finishes or is settled, and when a lobby's people change.
        When an earlier game is settled, the followers of its rematches get an update without events.
        """
        table, self.context = self.context.table_to_watch()
        viewer, bearer = self.context.viewer, self.context.bearer
        evening = evening_of(table, viewer, own_games_only=bool(bearer and bearer.shut_out))
        charge(request, len(evening.counted) // GAMES_TO_A_CALL)
        tally = Tally(table, evening, viewer)
        return Response(page_of_sorted(self, tally.ranked, Ranked.key, tally.rows))
