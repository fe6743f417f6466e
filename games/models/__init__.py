from games.models.game import Event, Game, Receipt, Seat
from games.models.hand import Hand, Pass, Reaction, Result
from games.models.heartbeat import Heartbeat
from games.models.punishment import Punishment
from games.models.terms import Agreement, PunishmentPlan, Terms, TermsPolicy

__all__ = [
    "Agreement",
    "Event",
    "Game",
    "Hand",
    "Heartbeat",
    "Pass",
    "Punishment",
    "PunishmentPlan",
    "Reaction",
    "Receipt",
    "Result",
    "Seat",
    "Terms",
    "TermsPolicy",
]
