from collections.abc import Iterable
from enum import StrEnum

from msgspec.structs import force_setattr

from games.rules.cards import Card, Cards
from games.rules.options import BotLevel, Options, Setup, Visibility
from games.rules.values import Moment, Value

IMPLAUSIBLE_UNDER_MS = 100


class Phase(StrEnum):
    """What a game waits for.

    - `lobby`: players `agree`, and the host or the organiser can `start`.
    - `passing`: the seat `hand.turn` passes, the receiver of `hand.offer` accepts or refuses it, and anyone with four
      of a kind can call Fire.
    - `reacting`: everyone but the caller slams.
    - `paused`: the next hand is dealt at `deadline`.
    - `naming`: the loser names a card.
    - `revealing`: the winner turns the punishment's deck.
    - `finished`: the winner can settle a punishment that is `owed`, and the players can call `rematch`.
    - `aborted`: the game stopped without a loser. The players can call `rematch`.
    """

    LOBBY = "lobby"
    PASSING = "passing"
    REACTING = "reacting"
    PAUSED = "paused"
    NAMING = "naming"
    REVEALING = "revealing"
    FINISHED = "finished"
    ABORTED = "aborted"


OVER = frozenset({Phase.FINISHED, Phase.ABORTED})
UNFINISHED = frozenset(Phase) - OVER
IN_PLAY = UNFINISHED - {Phase.LOBBY}


class AbortReason(StrEnum):
    """Why a game stopped without a loser.

    - `stalemate`: three hands were blocked, with none lost in between.
    - `abandoned`: its people left or went on autopilot, or the lobby was called off.
    - `idle`: the lobby waited for too long.
    - `staff`: staff stopped it.
    """

    STALEMATE = "stalemate"
    ABANDONED = "abandoned"
    IDLE = "idle"
    STAFF = "staff"


class LossReason(StrEnum):
    """The loser slammed `last`, or `missed` the slam altogether."""

    LAST = "last"
    MISSED = "missed"


class VoidReason(StrEnum):
    """`blocked`: too many cards moved without a Fire. `outage`: the server's trouble left the race in doubt."""

    BLOCKED = "blocked"
    OUTAGE = "outage"


class PunishmentStatus(StrEnum):
    DRAWING = "drawing"
    OWED = "owed"
    SERVED = "served"
    FORGIVEN = "forgiven"


class Seat(Value, frozen=True):
    number: int
    player_id: str | None
    bot: BotLevel | None
    joined_seq: int
    agreed: bool
    autopilot: bool = False
    left: bool = False
    timeouts_in_a_row: int = 0
    losses: int = 0
    renamed_seq: int = 0
    excused: bool = False  # staff took them out of the game, so they owe nothing for losing it
    agree_by: Moment = 0  # at a quick table


class TravelingCard(Value, frozen=True):
    card: Card
    dealt_to: int


class Offer(Value, frozen=True):
    card: Card
    auto: bool
    refused: bool = False


class Slam(Value, frozen=True):
    seat: int
    ms: int  # what would count if the server had caused no delay
    elapsed_ms: int
    by_fire: bool  # a second Fire call, which is no reaction to the first
    reported_ms: int | None = None
    early_ms: int = 0  # by which it came before its Fire, as only a clock that stepped can make it


class Fire(Value, frozen=True):
    id: str
    seat: int
    at: Moment
    slams: tuple[Slam, ...] = ()

    def has_heard_from(self, seat: int) -> bool:
        return seat == self.seat or any(slam.seat == seat for slam in self.slams)


class Hand(Value, frozen=True):
    number: int
    dealer: int
    turn: int
    cards: tuple[Cards, ...]
    traveling_card: TravelingCard | None = None
    passes: int = 0
    offer: Offer | None = None
    fire: Fire | None = None

    @property
    def offer_pending(self) -> bool:
        return self.offer is not None and not self.offer.refused

    def holds_traveling_card(self, seat: int) -> bool:
        return self.traveling_card is not None and self.traveling_card.card in self.cards[seat]


def is_implausible(counted_ms: int | None, reported_ms: int | None = None) -> bool:
    return any(ms is not None and ms < IMPLAUSIBLE_UNDER_MS for ms in (counted_ms, reported_ms))


class Reaction(Value, frozen=True):
    """One seat's part in a race. `ms` and `elapsed_ms` are null for a seat that never slammed.

    - `ms` is the time that counted.
    - `elapsed_ms` is the server's measure, from accepting the Fire to the arrival of the slam.
    - `server_delay_ms` is the part of `elapsed_ms` that was the server's own.
    - `implausible`: `ms`, or the `reaction_ms` that the client sent, is under 100.
    """

    seat: int
    ms: int | None
    elapsed_ms: int | None
    server_delay_ms: int = 0
    implausible: bool = False

    def __post_init__(self) -> None:
        # Derived from `ms` here, so that it holds for races of any age. No bot is that quick.
        force_setattr(self, "implausible", self.implausible or is_implausible(self.ms))


def lost_by_chance(reactions: Iterable[Reaction], loser: int) -> bool:
    """Whether another racer was as slow as the loser, or missed the slam too."""
    times = {reaction.seat: reaction.ms for reaction in reactions}
    return any(ms == times[loser] for seat, ms in times.items() if seat != loser)


class Result(Value, frozen=True):
    """`by_chance`: several were equally slow, or missed the slam, and chance picked the loser among them."""

    hand: int
    winner: int
    loser: int
    reason: LossReason
    reactions: tuple[Reaction, ...]
    by_chance: bool = False

    def __post_init__(self) -> None:
        force_setattr(self, "by_chance", lost_by_chance(self.reactions, self.loser))  # for races of any age


class Punishment(Value, frozen=True):
    winner: int
    loser: int
    salt: str
    deck: Cards
    commitment: str
    named: Card | None = None
    turned: int = 0
    status: PunishmentStatus = PunishmentStatus.DRAWING

    @property
    def revealed(self) -> Cards:
        return self.deck[: self.turned]


class RematchOf(Value, frozen=True):
    """What a rematch needs, until it starts, to say whom it waits for."""

    game: str
    was_public: bool = False  # it, or a table whose code leads on to it
    departed: tuple[str, ...] = ()  # the people who came to this lobby, and left it again
    people: int = 0  # how many the last game had at its end


class State(Value, frozen=True):
    """All there is to know about a game, secrets included. Only `visibility` may show any of it."""

    seq: int
    phase: Phase
    setup: Setup
    revision: int
    host: int | None
    seats: tuple[Seat, ...]
    waiting_since: Moment
    banned: tuple[str, ...] = ()
    hand: Hand | None = None
    results: tuple[Result, ...] = ()
    voids_in_a_row: int = 0
    punishment: Punishment | None = None
    rematch: str | None = None
    abort_reason: AbortReason | None = None
    organiser: str | None = None  # has a host's rights, and needs no seat
    quick: bool = False  # has no host, and starts by itself
    starts_at: Moment = 0  # when a lobby's countdown ends. A quick table then still waits for its readers
    tournament: str | None = None
    rematch_of: RematchOf | None = None
    lobby_was_public: bool = False  # what `rematch_of` knew of that, from the first deal on

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def current_hand(self) -> Hand:
        assert self.hand is not None
        return self.hand

    @property
    def current_fire(self) -> Fire:
        assert self.hand is not None
        assert self.hand.fire is not None
        return self.hand.fire

    @property
    def current_punishment(self) -> Punishment:
        assert self.punishment is not None
        return self.punishment

    @property
    def people(self) -> list[Seat]:
        """The seats of the people who have not left."""
        return [seat for seat in self.seats if seat.bot is None and not seat.left]

    @property
    def player_ids(self) -> set[str]:
        """Of everyone who has a seat, also if they have left it to autopilot."""
        return {seat.player_id for seat in self.seats if seat.player_id}

    @property
    def was_public(self) -> bool:
        """If so, having its code does not show that someone was invited."""
        earlier = self.rematch_of.was_public if self.rematch_of else self.lobby_was_public
        return earlier or self.setup.visibility is Visibility.PUBLIC

    @property
    def lost_most(self) -> list[int]:
        """The seats that have lost the most hands. There can be several only in a game that was cut short."""
        most = max(seat.losses for seat in self.seats)
        return [seat.number for seat in self.seats if seat.losses == most]

    def seat(self, number: int) -> Seat:
        if self.phase in IN_PLAY:
            return self.seats[number]
        # A lobby can have gaps, so a seat's number is not always its index.
        return next(seat for seat in self.seats if seat.number == number)

    def seat_of(self, player_id: str | None) -> int | None:
        if player_id is not None:
            for seat in self.seats:
                if seat.player_id == player_id:
                    return seat.number
        return None

    def is_organiser(self, player_id: str | None) -> bool:
        return player_id is not None and player_id == self.organiser

    def involves(self, player_id: str | None) -> bool:
        return self.seat_of(player_id) is not None or self.is_organiser(player_id)

    def may_host(self, seat: int) -> bool:
        return seat == self.host or (self.organiser is not None and self.seat(seat).player_id == self.organiser)

    def left_of(self, number: int) -> int:
        return (number + 1) % len(self.seats)
