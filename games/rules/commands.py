"""What can be asked of a game: moves come from a seat, orders from the server or its staff."""

from enum import StrEnum
from typing import ClassVar

from games.rules.cards import Card
from games.rules.options import BotLevel, Setup
from games.rules.state import PunishmentStatus
from games.rules.values import Value


class Action(StrEnum):
    AGREE = "agree"
    START = "start"
    PASS = "pass"
    ACCEPT = "accept"
    REFUSE = "refuse"
    FIRE = "fire"
    SLAM = "slam"
    RESUME = "resume"
    NAME = "name"
    REVEAL = "reveal"
    SETTLE = "settle"
    LEAVE = "leave"
    REMATCH = "rematch"


class Move(Value, frozen=True):
    action: ClassVar[Action | None] = None  # None: the host or the organiser arranging the lobby


class ChangeSetup(Move, frozen=True):
    setup: Setup


class AddBot(Move, frozen=True):
    level: BotLevel


class RemoveBot(Move, frozen=True):
    seat: int


class RemovePlayer(Move, frozen=True):
    player_id: str
    ban: bool = False


class CallOff(Move, frozen=True):
    pass


class Agree(Move, frozen=True):
    action = Action.AGREE
    revision: int


class Start(Move, frozen=True):
    action = Action.START


class PassCard(Move, frozen=True):
    action = Action.PASS
    card: Card


class Accept(Move, frozen=True):
    action = Action.ACCEPT


class Refuse(Move, frozen=True):
    action = Action.REFUSE


class CallFire(Move, frozen=True):
    action = Action.FIRE


class SlamTable(Move, frozen=True):
    action = Action.SLAM
    fire_id: str
    reaction_ms: float | None = None


class Resume(Move, frozen=True):
    action = Action.RESUME


class NameCard(Move, frozen=True):
    action = Action.NAME
    card: Card


class Reveal(Move, frozen=True):
    action = Action.REVEAL
    all: bool = False


class Settle(Move, frozen=True):
    action = Action.SETTLE
    status: PunishmentStatus


class Leave(Move, frozen=True):
    action = Action.LEAVE


class LinkRematch(Move, frozen=True):
    action = Action.REMATCH
    game_id: str


class Order(Value, frozen=True):
    pass


class Join(Order, frozen=True):
    player_id: str
    agrees_to: int | None = None  # a revision of the terms
    invited: bool = True  # with the game's code


class TakeOver(Order, frozen=True):
    """An order, as no action names it."""

    player_id: str


class NoteHost(Order, frozen=True):
    """The host is looking at their lobby."""


class NoteRequest(Order, frozen=True):
    """Changes nothing. It stores the idempotency key of a request that was answered with this game."""


class Excuse(Order, frozen=True):
    """Staff take this player out of the game."""

    player_id: str


class FreeSeat(Order, frozen=True):
    """This player is not coming. If the game has started after all, they stay in it."""

    player_id: str


class GiveSeatBack(Order, frozen=True):
    """This player is coming after all. If the game has started without them, they stay out."""

    player_id: str
    agreed: bool  # before they lost it


class StartByItself(Order, frozen=True):
    """A table that starts by itself has nobody left to wait for."""


class Expire(Order, frozen=True):
    """The current wait has run out."""


class RestartClock(Order, frozen=True):
    """The server's trouble took part of the current wait."""


class NoteClockStep(Order, frozen=True):
    """The server's clock jumped, so the current wait cannot be measured."""


class Autopilot(Order, frozen=True):
    """Make the awaited move for a seat on autopilot."""


class Abort(Order, frozen=True):
    pass


class SettleByStaff(Order, frozen=True):
    status: PunishmentStatus


class ReopenPunishment(Order, frozen=True):
    pass


class NoteRematch(Order, frozen=True):
    """This game leads on to another, though nobody asked for that from one of its seats."""

    game_id: str


class NoteRedaction(Order, frozen=True):
    pass


class NoteRename(Order, frozen=True):
    player_id: str
    new_display_name: bool = False
