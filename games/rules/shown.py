"""The shapes in which a game is shown. They are part of the API, and its reference is made from them."""

from enum import StrEnum
from typing import get_args

from msgspec import field

from games.rules import events as e
from games.rules.cards import Card, Cards
from games.rules.commands import Action
from games.rules.options import BotLevel
from games.rules.state import PunishmentStatus, TravelingCard
from games.rules.values import Timestamp, Uuid, Value


class OfferStatus(StrEnum):
    PENDING = "pending"
    REFUSED = "refused"


class SeatView(Value, frozen=True):
    """Show `label`: it is the display name, with a number added where it could be mistaken for another seat's.

    `automated`: the player is a program. The server's own have a `bot` level instead.
    """

    seat: int
    player_id: Uuid | None
    username: str | None
    display_name: str
    label: str
    bot: BotLevel | None
    agreed: bool
    autopilot: bool
    left: bool
    card_count: int
    losses: int
    automated: bool


class OfferView(Value, frozen=True):
    giver: int = field(name="from")
    receiver: int = field(name="to")
    status: OfferStatus


class FireView(Value, frozen=True):
    """`cards` is the caller's whole hand. A slam must quote `id`."""

    id: str
    seat: int
    cards: Cards
    at: Timestamp
    slammed: tuple[int, ...]


class HandView(Value, frozen=True):
    """The current or last hand. `turn` is the giver, also while an offer is pending."""

    number: int
    dealer: int
    turn: int
    passes: int
    traveling_card: TravelingCard | None
    offer: OfferView | None
    fire: FireView | None


class Tally(Value, frozen=True):
    spades: int
    hearts: int
    diamonds: int
    clubs: int


class PunishmentView(Value, frozen=True):
    """`commitment` is published before the loser names a card. `salt` and `deck` (top first) are null until that card
    shows. The commitment is the hex SHA-256 of the salt, a colon, and the deck's cards joined by commas.

    `by_chance`: the game was cut short, and chance picked the loser among several who had lost the most hands.
    """

    winner: int
    loser: int
    commitment: str
    named: Card | None
    revealed: Cards
    tally: Tally
    salt: str | None
    deck: Cards | None
    status: PunishmentStatus
    by_chance: bool


class YourView(Value, frozen=True):
    """What only the viewer knows.

    - `actions` are the moves that would succeed now. The club's policy can still refuse `start`, and the new table
      `rematch`. Show people a Fire button even when `fire` is not listed: noticing the set is part of the game.
    - `passable` are the cards that `pass` would take.
    - `offered` is the viewer's own pending or refused card.
    - `may_take_over`: the lobby's host has gone, and `take-over` would make the viewer the host. Within about 15 s of a
      change, streams and sockets get an update without events.
    - `agree_by`: when a quick table frees the viewer's seat, if they have yet to agree.
    """

    seat: int
    cards: Cards
    actions: tuple[Action, ...]
    passable: Cards
    offered: Card | None
    may_take_over: bool
    agree_by: Timestamp | None


class TermsChanged(e.Public, frozen=True):
    """The penalties, options or visibility changed, and everyone else must agree again.

    A table without a host begins with this event.
    """

    revision: int


class HandDealt(e.Public, frozen=True):
    """A hand begins. `cards` are the viewer's own, and null for a spectator."""

    hand: int
    dealer: int
    traveling_card: TravelingCard | None
    cards: Cards | None


class _CardEvent(e.Public, frozen=True):
    giver: int = field(name="from")
    receiver: int = field(name="to")
    card: Card | None


class CardOffered(_CardEvent, frozen=True):
    """A card is offered face down. Only the giver sees `card`."""

    auto: bool


class OfferRefused(_CardEvent, frozen=True):
    """The giver must pass a different card. Only the giver sees `card`."""


class CardPassed(_CardEvent, frozen=True):
    """A card moved. The giver and the receiver see `card`. `auto`: the server chose or accepted it for a person."""

    auto: bool


class Slammed(e.Public, frozen=True):
    """A seat slammed. Its time is shown when the hand ends."""

    seat: int


class PunishmentStarted(e.Public, frozen=True):
    """The punishment deck is shuffled and fixed."""

    commitment: str


class GameFinished(e.Public, frozen=True):
    """The named card has shown, and the punishment is owed. `winner` and `loser` are seats."""

    winner: int
    loser: int


EVENT_TYPES: tuple[type[e.Public], ...] = (
    *(kind for kind in get_args(e.AnyEvent) if issubclass(kind, e.Public) and kind is not e.GameFinished),
    TermsChanged,
    HandDealt,
    CardOffered,
    OfferRefused,
    CardPassed,
    Slammed,
    PunishmentStarted,
    GameFinished,
)
