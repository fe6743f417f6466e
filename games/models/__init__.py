from games.models.game import Ban, Event, Game, Receipt, Seat
from games.models.hand import Hand, Pass, Reaction, Result
from games.models.points import PointsChange, Strike
from games.models.punishment import Punishment
from games.models.statistics import Appearance, Finish, FinishCount, Outcome, Rating, Rivalry, Statistics
from games.models.terms import Agreement, PunishmentPlan, Terms, TermsPolicy
from games.models.uptime import Handover, Heartbeat, Outage, WebProcess

__all__ = [
    "Agreement",
    "Appearance",
    "Ban",
    "Event",
    "Finish",
    "FinishCount",
    "Game",
    "Hand",
    "Handover",
    "Heartbeat",
    "Outage",
    "Outcome",
    "Pass",
    "PointsChange",
    "Punishment",
    "PunishmentPlan",
    "Rating",
    "Reaction",
    "Receipt",
    "Result",
    "Rivalry",
    "Seat",
    "Statistics",
    "Strike",
    "Terms",
    "TermsPolicy",
    "WebProcess",
]
