"""What each person did in a finished game, read from its stored rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count

from games.models import Finish, Game, Hand, Outcome, Pass, Reaction, formats
from games.rules.cards import Suit
from games.rules.options import Visibility
from games.rules.punishment import tally
from games.rules.state import PunishmentStatus
from vatra_service.db.compiled import Among, CompiledQuery

_states = CompiledQuery(lambda: Game.objects.filter(Among("pk")).values_list("id", "format", "state"))
# A hand that was cut short never opens its cards, so nobody could check figures that counted it.
_ended_hands = CompiledQuery(
    lambda: Hand.objects.filter(Among("game"), ended_at__isnull=False).values_list("id", "game_id")
)
_passes = CompiledQuery(
    lambda: Pass.objects.filter(Among("hand"), refused=False).values_list("hand_id", "giver").annotate(Count("seq"))
)
_slams = CompiledQuery(
    lambda: Reaction.objects.filter(Among("result"), by_fire=False, ms__isnull=False).values_list(
        "result_id", "seat", "ms", "elapsed_ms", "reported_ms"
    )
)


class SlamTimes(NamedTuple):
    counted_ms: int
    elapsed_ms: int
    reported_ms: int | None


class Participation(NamedTuple):
    player_id: UUID
    outcome: Outcome
    fires: int
    passes: int
    slams: list[SlamTimes]
    penalties: dict[Suit, int]

    @property
    def counted_ms(self) -> int:
        return sum(slam.counted_ms for slam in self.slams)


class Summary(NamedTuple):
    finish: Finish
    public: bool
    traveling_card: bool
    hands: int
    punishment_status: PunishmentStatus
    participations: list[Participation]  # in seat order


def outcome_of(seat: int, winner: int, loser: int) -> Outcome:
    return {winner: Outcome.WON, loser: Outcome.LOST}.get(seat, Outcome.SAFE)


def summarise(finishes: Sequence[Finish]) -> list[Summary]:
    game_ids = [finish.game_id for finish in finishes]
    states = {game_id: formats.read_state(format, text) for game_id, format, text in _states(game_ids)}
    game_of = dict(_ended_hands(game_ids))
    hands = Counter(game_of.values())
    passes: Counter[tuple[UUID, int]] = Counter()
    for hand_id, seat, count in _passes(game_of):
        passes[game_of[hand_id], seat] += count
    slams = defaultdict(list)
    for hand_id, seat, *times in _slams(game_of):
        slams[game_of[hand_id], seat].append(SlamTimes(*times))

    def summary(finish: Finish) -> Summary:
        state = states[finish.game_id]
        punishment = state.current_punishment
        participations = [
            Participation(
                player_id=UUID(seat.player_id),
                outcome=outcome_of(seat.number, punishment.winner, punishment.loser),
                fires=sum(result.winner == seat.number for result in state.results),
                passes=passes[finish.game_id, seat.number],
                slams=slams[finish.game_id, seat.number],
                penalties=tally(punishment) if seat.number == punishment.loser else {},
            )
            for seat in state.seats
            if seat.player_id
        ]
        public = state.setup.visibility is Visibility.PUBLIC
        return Summary(
            finish, public, state.options.traveling_card, hands[finish.game_id], punishment.status, participations
        )

    return [summary(finish) for finish in finishes]
