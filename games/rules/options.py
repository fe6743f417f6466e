from enum import StrEnum

from games.rules.values import Value

MIN_PLAYERS = 3
MAX_PLAYERS = 13


class Visibility(StrEnum):
    PRIVATE = "private"
    PUBLIC = "public"


class BotLevel(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class Options(Value, frozen=True):
    """A table's options. `NewOptions` says what each one means."""

    traveling_card: bool = False
    max_players: int = MAX_PLAYERS
    losses_to_end: int = 1
    turn_seconds: int = 30
    reaction_seconds: int = 5
    lag_allowance_ms: int = 300
    pause_seconds: int = 4
    bot_delay_ms: int = 700
    rated: bool = True
    auto_start: bool = False


OPTION_RANGES = {
    "max_players": (MIN_PLAYERS, MAX_PLAYERS),
    "losses_to_end": (1, 5),
    "turn_seconds": (1, 600),
    "reaction_seconds": (1, 30),
    "lag_allowance_ms": (0, 3000),
    "pause_seconds": (0, 30),
    "bot_delay_ms": (0, 5000),
}


class Setup(Value, frozen=True):
    """Everything that the host chooses and the others agree to."""

    visibility: Visibility
    options: Options
    terms_id: str
