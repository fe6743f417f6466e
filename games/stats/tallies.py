"""An evening's score, and who still owes what."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Sum

from games.models import Reaction
from games.rules import punishment
from games.rules.legal import may_settle
from games.rules.options import BotLevel
from games.rules.state import Phase, PunishmentStatus, State
from games.rules.values import Uuid, Value
from games.selectors.access import Viewer
from games.selectors.awaited import awaited
from games.selectors.evenings import Evening
from games.selectors.labels import labels, told_apart
from games.selectors.snapshots import GameSnapshot, Name
from games.stats.points import Ranked, Score, TieBreak, rank
from games.stats.records import PenaltyCount
from players.api.shapes import PlayerView, player_view
from players.models import Player


class Debt(Value, frozen=True):
    """A punishment that is still owed. `may_settle`: you can post `punishment/settle` to `game` with this token.

    `winner_label` is null for someone whom you may not see. `items` has all four suits. For privacy it is empty if the
    row's `player` is withheld, or if a host wrote the penalties for a private game that you may not see, in an evening
    that also had public games.
    """

    game: Uuid
    winner_label: str | None
    items: list[PenaltyCount]
    may_settle: bool


class TallyRow(Value, frozen=True):
    """A row as in standings. A bot has its level in `bot`, and no `player`. No two rows have the same `label`.

    `player` is also null for a private account that you know only as `awaited`.
    `owed` is the number of penalties in `debts`, which are oldest first.
    """

    rank: int
    player: PlayerView | None
    bot: BotLevel | None
    label: str
    points: int
    games: int
    wins: int
    losses: int
    mean_counted_ms: int | None
    decided_by: TieBreak | None
    owed: int
    debts: list[Debt]


class _Known(NamedTuple):
    label: str
    bot: BotLevel | None = None
    by_label_only: bool = False


class Tally:
    """Has a row for each who has finished a game of the evening, and whom the viewer may know of."""

    def __init__(self, table: GameSnapshot, evening: Evening, viewer: Viewer) -> None:
        self._evening, self._viewer = evening, viewer
        self._known = _known(table, evening, viewer)
        finished = [game for game in evening.counted if game.state.phase is Phase.FINISHED]
        scores = _scores(finished)
        self.ranked = rank(scores.values(), hidden=scores.keys() - self._known.keys())
        self._lost: dict[UUID, list[GameSnapshot]] = defaultdict(list)
        for game in finished:
            if (drawn := game.state.current_punishment).status is PunishmentStatus.OWED:
                self._lost[_row_ids(game.state)[drawn.loser]].append(game)

    def rows(self, ranked: Sequence[Ranked]) -> list[TallyRow]:
        players = Player.objects.in_bulk([each.score.player_id for each in ranked])
        return [
            self._row(each, players.get(row_id))
            for each in ranked
            if (row_id := each.score.player_id) in players
            or self._known[row_id].bot  # a guest can be adopted meanwhile
        ]

    def _row(self, ranked: Ranked, player: Player | None) -> TallyRow:
        score = ranked.score
        known, lost = self._known[score.player_id], self._lost[score.player_id]
        withheld = bool(
            player and known.by_label_only and not self._viewer.clearance.covers(player.private, player.member)
        )
        return TallyRow(
            rank=ranked.rank,
            player=player_view(player) if player and not withheld else None,
            bot=known.bot,
            label=known.label,
            points=score.points,
            games=score.games,
            wins=score.wins,
            losses=score.losses,
            mean_counted_ms=score.mean_counted_ms,
            decided_by=ranked.decided_by,
            owed=sum(sum(punishment.tally(game.state.current_punishment).values()) for game in lost),
            debts=[self._debt(game, withheld) for game in lost],
        )

    def _debt(self, game: GameSnapshot, withheld: bool) -> Debt:
        drawn, texts = game.state.current_punishment, game.penalties_in(self._viewer.language)
        winner = self._known.get(_row_ids(game.state)[drawn.winner])
        items = [PenaltyCount(suit, getattr(texts, suit), count) for suit, count in punishment.tally(drawn).items()]
        return Debt(
            game=game.id,
            winner_label=winner.label if winner else None,
            items=items if not withheld and self._may_read_penalties(game) else [],
            may_settle=may_settle(game.state, self._viewer.present_id),
        )

    def _may_read_penalties(self, game: GameSnapshot) -> bool:
        """What a host wrote can name anyone, and at a public table a stranger gets the code by sitting down."""
        return (
            game.plan is not None
            or any(each.penalties == game.penalties for each in self._evening.seen)
            or not any(each.state.was_public for each in self._evening.seen)
        )


def _known(table: GameSnapshot, evening: Evening, viewer: Viewer) -> dict[UUID, _Known]:
    """Those at this table keep the labels that they have there, and the others those that they had last."""
    met = {player_id for game in evening.seen for player_id in game.state.player_ids}
    known = _seated(table) | {
        UUID(each): _Known(label, by_label_only=each not in met) for each, label in awaited(table, viewer).items()
    }
    for game in reversed(evening.seen):
        known |= {row_id: each for row_id, each in _seated(game).items() if row_id not in known}
    distinct = told_apart([Name(None, each.label) for each in known.values()])
    return {row_id: each._replace(label=label) for (row_id, each), label in zip(known.items(), distinct, strict=True)}


def _seated(game: GameSnapshot) -> dict[UUID, _Known]:
    row_ids, label_of = _row_ids(game.state), labels(game)
    return {row_ids[seat.number]: _Known(label_of[seat.number], seat.bot) for seat in game.state.seats}


def _row_ids(state: State) -> dict[int, UUID]:
    """By seat. A rematch can move its bots, but keeps their order, so the second easy bot stays that one."""
    row_ids, bots = {}, Counter[BotLevel]()
    for seat in state.seats:
        if seat.bot:
            bots[seat.bot] += 1
            row_ids[seat.number] = UUID(fields=(bots[seat.bot], list(BotLevel).index(seat.bot), 0, 0, 0, 0))
        else:
            row_ids[seat.number] = UUID(seat.player_id)
    return row_ids


def _scores(finished: list[GameSnapshot]) -> dict[UUID, Score]:
    slams = Reaction.objects.filter(
        result__hand__game__in=[game.id for game in finished], by_fire=False, ms__isnull=False
    )
    totals = slams.values_list("result__hand__game", "seat").annotate(Count("ms"), Sum("ms"))
    times = {(str(game_id), seat): (count, ms) for game_id, seat, count, ms in totals}
    scores: dict[UUID, Score] = {}
    for game in finished:
        drawn = game.state.current_punishment
        for seat, row_id in _row_ids(game.state).items():
            score = Score(row_id, 1, seat == drawn.winner, seat == drawn.loser, *times.get((game.id, seat), (0, 0)))
            scores[row_id] = scores.get(row_id, Score(row_id)).plus(score)
    return scores
